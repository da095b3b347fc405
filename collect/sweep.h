/* sweep.h: spends a time budget on experiments, shared among a suite's programs. Each round is in
 * the archive as soon as it ends, and a sweep on an existing archive continues that one's searches.
 */
#pragma once

#include "collect/session.h"
#include "core/progress.h"
#include "core/suite.h"

typedef struct {
  session_options session; /* shard_folder.c hands these to other processes, field by field */
  double budget_ms;
  unsigned jobs; /* programs at a time; their lanes count from the session's */
} sweep_options;

typedef struct {
  size_t experiments, failed;
  double elapsed_ms;
  bool interrupted;
} sweep_summary;

/* Adds to `results`, and commits each round to `writer` unless that is NULL. SIGINT and SIGTERM end
 * it early. A program that fails is reported and left out, and the sweep fails if all do. */
bool sweep_run(const suite *programs, const sweep_options *options, archive *results,
               archive_writer *writer, progress *shown, sweep_summary *summary, GError **error);

/* Is told of each round, whose records are those from index `first` on. */
typedef struct {
  bool (*keep)(void *context, const archive *results, size_t first, GError **error);
  void *context;
} round_keeper;

/* Like sweep_run, for a caller that stores the rounds in its own way. */
bool sweep_run_keeping(const suite *programs, const sweep_options *options, archive *results,
                       round_keeper keeper, progress *shown, sweep_summary *summary,
                       GError **error);

/* Counts the records from index `first` on. */
void sweep_summary_add(sweep_summary *summary, const archive *results, size_t first);

/* The name of this machine's CPU, for an archive's header. Free with g_free. */
char *sweep_cpu_new(void);
