/* Shards as child processes, a few at a time. */
#include "collect/executor.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PAUSE_MS = 50 };
enum { IDLE = 0, QUEUED = -1 };

typedef struct {
  executor executor;
  executor_task task;
  GPid children[]; /* by shard; or IDLE or QUEUED */
} local;

char *executor_script_new(const executor_task *task, const char *number) {
  g_autofree char *folder = g_shell_quote(task->folder->path);
  return g_strdup_printf("exec %s%s >>%s/%s.log 2>&1", task->command, number, folder, number);
}

static void set_up_child(void *unused) {
  (void)unused;
  setpgid(0, 0); /* Ctrl-C is for the parent */
  prctl(PR_SET_PDEATHSIG, SIGTERM);
}

static bool start_queued(local *l, GError **error) {
  unsigned running = 0, shards = l->task.folder->shards;
  for (unsigned shard = 0; shard < shards; shard++) running += l->children[shard] > 0;
  for (unsigned shard = 0; shard < shards && running < l->task.at_once; shard++) {
    if (l->children[shard] != QUEUED) continue;
    g_autofree char *number = g_strdup_printf("%u", shard + 1);
    g_autofree char *script = executor_script_new(&l->task, number);
    if (!g_spawn_async(NULL, (char *[]){"/bin/sh", "-c", script, NULL}, NULL,
                       G_SPAWN_DO_NOT_REAP_CHILD, set_up_child, NULL, &l->children[shard], error))
      return false;
    running++;
  }
  return true;
}

static bool start(executor *e, const bool *wanted, GError **error) {
  local *l = (local *)e;
  for (unsigned shard = 0; shard < l->task.folder->shards; shard++)
    if (wanted[shard]) l->children[shard] = QUEUED;
  return start_queued(l, error);
}

static bool list(executor *e, bool *active, GError **error) {
  local *l = (local *)e;
  for (unsigned shard = 0; shard < l->task.folder->shards; shard++) {
    GPid *child = &l->children[shard];
    if (*child > 0 && waitpid(*child, NULL, WNOHANG) != 0) *child = IDLE;
    active[shard] = *child != IDLE;
  }
  return start_queued(l, error);
}

static bool cancel(executor *e, GError **error) {
  (void)error;
  local *l = (local *)e;
  for (unsigned shard = 0; shard < l->task.folder->shards; shard++)
    if (l->children[shard] > 0)
      kill(l->children[shard], SIGTERM);
    else
      l->children[shard] = IDLE;
  return true;
}

static void release(executor *e) { g_free(e); }

executor *executor_new_local(executor_task task) {
  local *l = g_malloc0(sizeof *l + task.folder->shards * sizeof *l->children);
  l->executor = (executor){start, list, cancel, release, PAUSE_MS, PAUSE_MS};
  l->task = task;
  return &l->executor;
}
