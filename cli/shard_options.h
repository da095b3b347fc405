/* shard_options.h: the words of a command line that say where a sweep runs, and how much of it at a
 * time. */
#pragma once

#include "cli/command.h"
#include "collect/gather.h"

typedef struct {
  char *jobs, *shards, *executor, **sbatch;
  sharding sharding; /* set by shard_options_parse; give it to gather */
} shard_options;

// clang-format off
#define SHARD_OPTIONS(o) \
  {"jobs", 'j', 0, G_OPTION_ARG_FILENAME, &(o).jobs, "Programs or shards at a time (1; on a cluster, all)", "N"}, \
  {"shards", 0, 0, G_OPTION_ARG_FILENAME, &(o).shards, "Split the sweep into independent, resumable parts (on a cluster, one a program)", "N"}, \
  {"executor", 0, 0, G_OPTION_ARG_FILENAME, &(o).executor, "Run the shards here (local, the default) or as a job array (slurm)", "NAME"}, \
  {"sbatch", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &(o).sbatch, "Options for sbatch, as in --sbatch='-p long --exclusive'", "WORDS"}
// clang-format on

/* Sets `options->sharding` and `sweep->jobs`. */
bool shard_options_parse(shard_options *options, sweep_options *sweep, GError **error);

/* Reads an option's number from 1 to MOST_SHARDS; 0 where `text` is NULL. */
bool shard_number_parse(const char *option, const char *text, unsigned *number, GError **error);

void shard_options_clear(shard_options *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(shard_options, shard_options_clear)
