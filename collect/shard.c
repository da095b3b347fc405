#include "collect/shard.h"

#include "collect/split.h"
#include "core/archive_merge.h"
#include "runtime/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

typedef struct {
  const shard_folder *folder;
  unsigned index;
  archive_writer *writer;
  double origin_ms; /* when it would have started, had it never been stopped */
} running_shard;

static bool save_state(const running_shard *s, bool finished, GError **error) {
  shard_state state = {wall_ms() - s->origin_ms, archive_writer_contents(s->writer)->records->len,
                       finished};
  return shard_state_write(s->folder, s->index, state, error);
}

static bool keep_round(void *context, const archive *results, size_t first, GError **error) {
  const running_shard *s = context;
  archive *own = archive_writer_contents(s->writer);
  for (size_t i = first; i < results->records->len; i++) {
    record r = archive_translate(own, results, i);
    r.shard = s->index + 1;
    g_array_append_val(own->records, r);
  }
  return archive_writer_commit(s->writer, error) && save_state(s, false, error);
}

/* Shards on one host must not keep to the same CPU, whoever started them. Returns the descriptor
 * that holds the lane, or -1. */
static int claim_lane(const shard_folder *f, int *lane) {
  for (*lane = 0;; ++*lane) {
    g_autofree char *path = g_strdup_printf("%s/%s.%d.lane", f->path, g_get_host_name(), *lane);
    int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (file < 0 || flock(file, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) return file;
    close(file);
  }
}

static bool sweep_share(running_shard *s, archive *history, double spent_ms, GError **error) {
  g_autoptr(suite) programs = suite_new();
  g_autoptr(GArray) whole_list = g_array_new(FALSE, FALSE, sizeof(modifier));
  g_autoptr(GArray) own_list = g_array_new(FALSE, FALSE, sizeof(modifier));
  sweep_options options;
  shard_folder_read(s->folder, programs, &options, whole_list);
  split_narrow(programs, &options.session.search, own_list, s->index, s->folder->shards);
  options.budget_ms -= spent_ms;
  s->origin_ms = wall_ms() - spent_ms;

  g_autofree char *title = g_strdup_printf("shard %u", s->index + 1);
  g_autoptr(progress) shown = progress_new(title, options.budget_ms);
  sweep_summary summary;
  int lane_lock = claim_lane(s->folder, &options.session.laboratory.lane);
  bool ok = sweep_run_keeping(programs, &options, history, (round_keeper){keep_round, s}, shown,
                              &summary, error);
  if (lane_lock >= 0) close(lane_lock);
  if (ok && summary.interrupted)
    return fail(error, "%s was interrupted; the same command resumes it", title);
  return ok && save_state(s, true, error);
}

bool shard_run(const shard_folder *f, unsigned shard, GError **error) {
  if (!f->shards) return fail(error, "%s: no sweep is waiting for its shards", f->path);
  if (shard >= f->shards) return fail(error, "%s: its shards are 1 to %u", f->path, f->shards);
  g_autofree char *path = shard_path_new(f, shard, "archive");
  g_autofree char *cpu = sweep_cpu_new();
  g_autoptr(archive_writer) writer = archive_writer_new(path, cpu, error);
  if (!writer) return false;
  shard_state state = shard_state_read(f, shard);
  if (state.finished) return true;
  g_autoptr(archive) history = archive_load((const char *[]){f->archive, NULL}, error);
  if (!history) return false;
  archive_merge(history, archive_writer_contents(writer));
  return sweep_share(&(running_shard){f, shard, writer, 0}, history, state.spent_ms, error);
}

char *shard_command_new(const shard_folder *f, GError **error) {
  g_autofree char *jitune = g_file_read_link("/proc/self/exe", error);
  if (!jitune) return NULL;
  g_autofree char *quoted_jitune = g_shell_quote(jitune);
  g_autofree char *quoted_archive = g_shell_quote(f->archive);
  return g_strdup_printf("%s collect -o %s --shard ", quoted_jitune, quoted_archive);
}
