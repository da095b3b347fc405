#include "collect/gather.h"

#include "collect/foreman.h"
#include "collect/shard.h"
#include "collect/split.h"
#include "core/archive_merge.h"
#include "runtime/clock.h"

#include <string.h>

typedef struct {
  unsigned shards, at_once;
  double shard_budget_ms;
} schedule;

static schedule schedule_for(const suite *programs, const sweep_options *options,
                             const sharding *how, unsigned usually_at_once) {
  unsigned shards = MIN(split_count(programs, &options->session.search, how->shards), MOST_SHARDS);
  unsigned at_once = MIN(how->at_once ? how->at_once : usually_at_once, shards);
  unsigned waves = (shards + at_once - 1) / at_once;
  return (schedule){shards, at_once, options->budget_ms / waves};
}

static shard_folder *folder_for(const suite *programs, const sweep_options *options, schedule when,
                                archive_writer *writer, GError **error) {
  sweep_options each = *options;
  each.budget_ms = when.shard_budget_ms;
  g_autoptr(shard_folder) f = shard_folder_new(archive_writer_path(writer), error);
  bool ready = f && (shard_folder_holds(f, programs, &each, when.shards) ||
                     (shard_folder_close(f, writer, error) &&
                      shard_folder_write(f, programs, &each, when.shards, error)));
  return ready ? g_steal_pointer(&f) : NULL;
}

static bool run_shards(const suite *programs, const sweep_options *options, const sharding *how,
                       archive_writer *writer, progress *shown, bool *interrupted, GError **error) {
  bool local = how->executor == EXECUTOR_LOCAL;
  schedule when = schedule_for(programs, options, how, local ? 1 : MOST_SHARDS);
  if (when.shards < how->shards)
    progress_print(shown, "warning: this search has work for only %u of the shards", when.shards);
  g_autoptr(shard_folder) f = folder_for(programs, options, when, writer, error);
  g_autofree char *command = f ? shard_command_new(f, error) : NULL;
  if (!command) return false;
  executor_task task = {f, command, when.at_once};
  g_autoptr(executor) e =
      local ? executor_new_local(task) : executor_new_slurm(task, how->sbatch_options);

  foreman_result result;
  bool ok = foreman_run(e, f, when.shard_budget_ms, options->budget_ms, shown, &result, error);
  g_autofree char *failure = result.last_failure;
  *interrupted = result.interrupted;
  if (!ok || result.interrupted) return shard_folder_merge(f, writer, ok ? error : NULL) && ok;
  return shard_folder_close(f, writer, error) &&
         (result.finished || fail(error, "no shard finished: %s", failure));
}

static bool run_here(const suite *programs, const sweep_options *options, archive_writer *writer,
                     progress *shown, bool *interrupted, GError **error) {
  g_autoptr(shard_folder) f = shard_folder_new(archive_writer_path(writer), error);
  sweep_summary summary = {0};
  bool ok =
      f && shard_folder_close(f, writer, error) &&
      sweep_run(programs, options, archive_writer_contents(writer), writer, shown, &summary, error);
  *interrupted = summary.interrupted;
  return ok;
}

bool gather(const suite *programs, const sweep_options *options, const sharding *how,
            archive_writer *writer, progress *shown, sweep_summary *summary, GError **error) {
  const archive *results = archive_writer_contents(writer);
  size_t before = results->records->len;
  double start_ms = wall_ms();
  *summary = (sweep_summary){0};
  bool ok = how->executor == EXECUTOR_LOCAL && !how->shards
                ? run_here(programs, options, writer, shown, &summary->interrupted, error)
                : run_shards(programs, options, how, writer, shown, &summary->interrupted, error);
  sweep_summary_add(summary, results, before);
  summary->elapsed_ms = wall_ms() - start_ms;
  return ok;
}

char **gather_commands_new(const suite *programs, const sweep_options *options, const sharding *how,
                           archive_writer *writer, GError **error) {
  schedule when = schedule_for(programs, options, how, MOST_SHARDS);
  g_autoptr(shard_folder) f = folder_for(programs, options, when, writer, error);
  g_autofree char *command = f ? shard_command_new(f, error) : NULL;
  if (!command) return NULL;
  if (strchr(command, '\n')) {
    error_set(error, "%s: a path with a line break cannot stand in a list of commands", f->archive);
    return NULL;
  }
  GPtrArray *commands = g_ptr_array_new();
  for (unsigned shard = 0; shard < f->shards; shard++)
    if (!shard_state_read(f, shard).finished)
      g_ptr_array_add(commands, g_strdup_printf("%s%u", command, shard + 1));
  g_ptr_array_add(commands, NULL);
  return (char **)g_ptr_array_free(commands, FALSE);
}

bool gather_merge(archive_writer *writer, const char *const *others, unsigned *unfinished_shards,
                  GError **error) {
  g_autoptr(shard_folder) f = shard_folder_new(archive_writer_path(writer), error);
  g_autoptr(archive) more = f ? archive_load(others, error) : NULL;
  if (!more) return false;
  *unfinished_shards = 0;
  for (unsigned shard = 0; shard < f->shards; shard++)
    *unfinished_shards += !shard_state_read(f, shard).finished;
  archive_merge(archive_writer_contents(writer), more);
  return archive_writer_commit(writer, error) &&
         (*unfinished_shards ? shard_folder_merge(f, writer, error)
                             : shard_folder_close(f, writer, error));
}
