/* shard_folder.h: ARCHIVE.shards, through which a sweep and its shards talk, on whichever hosts.
 * The sweep writes what is to be done. Each shard writes only its own archive, state and log, so a
 * kill at any moment leaves all of them whole. Shards count from 0 here, and from 1 for users. */
#pragma once

#include "collect/sweep.h"

enum { MOST_SHARDS = 1000 }; /* the longest job array that Slurm takes by default */

typedef struct {
  char *archive, *path; /* both absolute */
  unsigned shards;      /* 0 while it holds no sweep */
  GVariant *sweep;
} shard_folder;

/* Reads the folder of an archive, which need not have one. */
shard_folder *shard_folder_new(const char *archive_path, GError **error);
void shard_folder_free(shard_folder *f);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(shard_folder, shard_folder_free)

/* The budget in `options` is one shard's. */
bool shard_folder_holds(const shard_folder *f, const suite *programs, const sweep_options *options,
                        unsigned shards);
bool shard_folder_write(shard_folder *f, const suite *programs, const sweep_options *options,
                        unsigned shards, GError **error);

/* Adds the sweep's programs to `programs`, and its modifiers to `list`, which `options` borrows. */
void shard_folder_read(const shard_folder *f, suite *programs, sweep_options *options,
                       GArray *list);

/* Adds what the shards have done so far and the archive lacks, and commits. */
bool shard_folder_merge(const shard_folder *f, archive_writer *writer, GError **error);

/* Merges, then removes all but the logs of unfinished shards. Refuses while a shard runs. */
bool shard_folder_close(shard_folder *f, archive_writer *writer, GError **error);

/* `kind` is "archive", "state" or "log". Free with g_free. */
char *shard_path_new(const shard_folder *f, unsigned shard, const char *kind);

typedef struct {
  double spent_ms;
  uint64_t experiments;
  gboolean finished;
} shard_state;

/* All zero for a shard that has written none. */
shard_state shard_state_read(const shard_folder *f, unsigned shard);
bool shard_state_write(const shard_folder *f, unsigned shard, shard_state state, GError **error);
