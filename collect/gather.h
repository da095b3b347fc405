/* gather.h: fills an archive by a sweep, in this process or split into shards. Whatever a shard has
 * done reaches the archive exactly once, at the latest when the archive is next gathered into. A
 * sweep that is the same as an unfinished one resumes it; any other takes its place. */
#pragma once

#include "collect/sweep.h"

typedef enum { EXECUTOR_LOCAL, EXECUTOR_SLURM } executor_kind;

/* All zero for a sweep in this process. */
typedef struct {
  executor_kind executor;
  unsigned shards;  /* 0: none locally, and otherwise one for each program */
  unsigned at_once; /* shards; 0: one locally, and otherwise all */
  char **sbatch_options;
} sharding;

/* Afterwards the writer's contents hold the results. The budget is the whole sweep's, without the
 * wait in a queue, and is what `shown` counts up to. SIGINT and SIGTERM end it early. With Slurm,
 * the nodes must see jitune, the programs and the archive's folder under the same paths. */
bool gather(const suite *programs, const sweep_options *options, const sharding *how,
            archive_writer *writer, progress *shown, sweep_summary *summary, GError **error);

/* Sets the sweep up for someone else to run: returns a shell command for each unfinished shard.
 * Free with g_strfreev. */
char **gather_commands_new(const suite *programs, const sweep_options *options, const sharding *how,
                           archive_writer *writer, GError **error);

/* Merges the archive's shards and the archives of a NULL-terminated list into it. */
bool gather_merge(archive_writer *writer, const char *const *others, unsigned *unfinished_shards,
                  GError **error);
