/* executor.h: a way to have shard commands run. It knows which are queued or running, and nothing
 * of how they fared: only a shard's own state says that. Sets of shards are arrays of flags. */
#pragma once

#include "collect/shard_folder.h"

typedef struct executor executor;
struct executor {
  bool (*start)(executor *e, const bool *wanted, GError **error);
  bool (*list)(executor *e, bool *active, GError **error);
  bool (*cancel)(executor *e, GError **error); /* they may take a while to end */
  void (*free)(executor *e);
  double shortest_pause_ms, longest_pause_ms; /* between calls of `list` */
};

typedef struct {
  const shard_folder *folder;
  const char *command; /* of shard_command_new */
  unsigned at_once;
} executor_task;

/* These borrow what the task points to, and the options. */
executor *executor_new_local(executor_task task);
executor *executor_new_slurm(executor_task task, char *const *sbatch_options);

static inline void executor_free(executor *e) { e->free(e); }
G_DEFINE_AUTOPTR_CLEANUP_FUNC(executor, executor_free)

/* A script that becomes the shard whose number the shell word gives, writing to its log. */
char *executor_script_new(const executor_task *task, const char *number);
