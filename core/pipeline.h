/* pipeline.h: what a modifier means to LLVM, as text. With every bit set, the text is LLVM 22's
 * default<O2>, with the same nesting and parameters. */
#pragma once

#include "core/step.h"

/* The passes that the modifier keeps, as `opt -passes=` takes them. Free with g_free. */
char *pipeline_passes_new(modifier m);

/* Likewise, with further passes where each step ends, be it kept or not. `after` holds NULL, or
 * passes of the same kind as the step's last. */
char *pipeline_extended_new(modifier m, const char *const after[STEP_COUNT]);

/* One step as function passes, to run it elsewhere; NULL for a step that has other passes. */
char *pipeline_step_new(step s);

/* A global LLVM option that switches part of a back-end step. Either value can follow the other. */
typedef struct {
  step step;
  const char *keep, *drop;
} backend_switch;

extern const backend_switch backend_switches[];
extern const unsigned backend_switch_count;
