/* adapt_options.h: the options of `run` that say how it adapts to a running program. */
#pragma once

#include "runtime/run.h"

typedef struct {
  char *trigger, *threshold, *backup_count, *code_limit, *eviction;
  gboolean no_phases;
} adapt_options;

// clang-format off
#define ADAPT_OPTIONS(o, run) \
  {"trigger", 0, 0, G_OPTION_ARG_FILENAME, &(o).trigger, "What finds hot code: counts (the default), cycles or samples", "KIND"}, \
  {"threshold", 0, 0, G_OPTION_ARG_FILENAME, &(o).threshold, "Optimise a function after this many of those, such as 20k", "N"}, \
  {"backup-count", 0, 0, G_OPTION_ARG_FILENAME, &(o).backup_count, "Or else after this many calls and loop trips", "N"}, \
  {"no-phases", 0, 0, G_OPTION_ARG_NONE, &(o).no_phases, "Keep optimised code when its behaviour changes", NULL}, \
  {"code-limit", 0, 0, G_OPTION_ARG_FILENAME, &(o).code_limit, "The most optimised code in memory, such as 64K or 8M", "SIZE"}, \
  {"evict", 0, 0, G_OPTION_ARG_FILENAME, &(o).eviction, "What to keep within it: reactive (the default), stack-scan, offline or future", "POLICY"}, \
  {"trace", 0, 0, G_OPTION_ARG_FILENAME, &(run).trace, "The recorded run that offline and future go by", "FILE"}, \
  {"record-trace", 0, 0, G_OPTION_ARG_FILENAME, &(run).record_trace, "Stay in the baseline, and write what ran when", "FILE"}
// clang-format on

bool adapt_options_apply(const adapt_options *o, run_options *run, GError **error);
