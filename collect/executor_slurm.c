/* Shards as a Slurm job array. The jobs are named after the folder, so a sweep that is started
 * again finds those that its predecessor left in the queue. */
#include "collect/executor.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

/* A controller serves a whole cluster, and should not be asked often. */
enum { SHORTEST_PAUSE_MS = 500, LONGEST_PAUSE_MS = 30000 };

typedef struct {
  executor executor;
  executor_task task;
  char *const *sbatch_options;
  char *name, *user;
} slurm;

/* Ctrl-C must not end sbatch between submitting and saying so. */
static void leave_process_group(void *unused) {
  (void)unused;
  setpgid(0, 0);
}

static bool call(char **argv, char **output, GError **error) {
  g_autoptr(GError) cause = NULL;
  g_autofree char *complaint = NULL;
  int status = 0;
  GSpawnFlags flags = G_SPAWN_SEARCH_PATH | (output ? 0 : G_SPAWN_STDOUT_TO_DEV_NULL);
  if (!g_spawn_sync(NULL, argv, NULL, flags, leave_process_group, NULL, output, &complaint, &status,
                    &cause))
    return g_error_matches(cause, G_SPAWN_ERROR, G_SPAWN_ERROR_NOENT)
               ? fail(error, "%s is not in PATH: run this where Slurm takes jobs", argv[0])
               : fail(error, "%s: %s", argv[0], cause->message);
  return status == 0 || fail(error, "%s failed: %s", argv[0], g_strchomp(complaint));
}

static char *array_option_new(const slurm *s, const bool *wanted) {
  GString *option = g_string_new("--array=");
  const char *comma = "";
  for (unsigned shard = 0; shard < s->task.folder->shards; shard++) {
    if (!wanted[shard]) continue;
    unsigned first = shard;
    while (shard + 1 < s->task.folder->shards && wanted[shard + 1]) shard++;
    g_string_append_printf(option, "%s%u-%u", comma, first + 1, shard + 1);
    comma = ",";
  }
  g_string_append_printf(option, "%%%u", s->task.at_once);
  return g_string_free(option, FALSE);
}

/* The last of two options counts, so the user's can change the output but not the name. */
static bool start(executor *e, const bool *wanted, GError **error) {
  const slurm *s = (slurm *)e;
  g_autofree char *array = array_option_new(s, wanted);
  g_autofree char *script = executor_script_new(&s->task, "\"$SLURM_ARRAY_TASK_ID\"");
  g_autoptr(GStrvBuilder) words = g_strv_builder_new();
  g_strv_builder_add_many(words, "sbatch", "--output=/dev/null", NULL);
  if (s->sbatch_options) g_strv_builder_addv(words, (const char **)s->sbatch_options);
  g_strv_builder_add_many(words, "--job-name", s->name, array, "--wrap", script, NULL);
  g_auto(GStrv) argv = g_strv_builder_end(words);
  return call(argv, NULL, error);
}

static bool list(executor *e, bool *active, GError **error) {
  const slurm *s = (slurm *)e;
  g_autofree char *output = NULL;
  if (!call((char *[]){"squeue", "--all", "--noheader", "--array", "--format=%K", "--name", s->name,
                       "--user", s->user, NULL},
            &output, error))
    return false;
  memset(active, 0, s->task.folder->shards * sizeof *active);
  g_auto(GStrv) lines = g_strsplit(output, "\n", -1);
  for (char **line = lines; *line; line++) {
    unsigned long number = strtoul(*line, NULL, 10);
    if (number >= 1 && number <= s->task.folder->shards) active[number - 1] = true;
  }
  return true;
}

static bool cancel(executor *e, GError **error) {
  const slurm *s = (slurm *)e;
  return call((char *[]){"scancel", "--name", s->name, "--user", s->user, NULL}, NULL, error);
}

static void release(executor *e) {
  slurm *s = (slurm *)e;
  g_free(s->name);
  g_free(s->user);
  g_free(s);
}

executor *executor_new_slurm(executor_task task, char *const *sbatch_options) {
  const char *path = task.folder->path;
  slurm *s = g_new(slurm, 1);
  *s = (slurm){{start, list, cancel, release, SHORTEST_PAUSE_MS, LONGEST_PAUSE_MS},
               task,
               sbatch_options,
               g_strdup_printf("jitune-%016lx", XXH3_64bits(path, strlen(path))),
               g_strdup_printf("%u", getuid())};
  return &s->executor;
}
