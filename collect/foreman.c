#include "collect/foreman.h"

#include "collect/interrupt.h"
#include "core/file.h"
#include "runtime/clock.h"

#include <string.h>

enum { FRUITLESS_STARTS = 3, FAILED_LISTS = 10, TICK_MS = 50 };
static const double CANCEL_WAIT_MS = 60000;
/* Of the time so far: what noticing the end late can add to it. */
static const double PAUSE_SHARE = 0.03;

typedef struct {
  shard_state state;
  unsigned fruitless_starts;
  bool started, over;
} ward;

typedef struct {
  executor *executor;
  const shard_folder *folder;
  progress *shown;
  foreman_result *result;
  ward wards[MOST_SHARDS];
  bool active[MOST_SHARDS];
  GHashTable *warnings; /* those passed on */
} foreman;

static char *log_new(const char *path) {
  g_autoptr(GBytes) bytes = file_read(path, NULL);
  return g_strchomp(g_strdup(bytes ? g_bytes_get_data(bytes, NULL) : ""));
}

static void pass_on_warnings(foreman *m, unsigned shard) {
  g_autofree char *path = shard_path_new(m->folder, shard, "log");
  g_autofree char *log = log_new(path);
  g_auto(GStrv) lines = g_strsplit(log, "\n", -1);
  for (char **line = lines; *line; line++)
    if (g_str_has_prefix(*line, "warning: ") && g_hash_table_add(m->warnings, g_strdup(*line)))
      progress_print(m->shown, "%s", *line);
}

static void give_up(foreman *m, unsigned shard) {
  static const char OURS[] = "jitune: ";
  g_autofree char *path = shard_path_new(m->folder, shard, "log");
  g_autofree char *log = log_new(path);
  const char *newline = strrchr(log, '\n'), *message = g_strrstr(log, OURS);
  const char *cause = message ? message + strlen(OURS) : newline ? newline + 1 : log;
  g_free(m->result->last_failure);
  m->result->last_failure =
      *cause ? g_strdup_printf("%s (see %s)", cause, path)
             : g_strdup_printf("it wrote nothing to %s; can its host reach that folder?", path);
  progress_print(m->shown, "warning: shard %u is given up: %s", shard + 1, m->result->last_failure);
}

/* Returns whether the shard is to be started. Its state is read after the executor's list, so one
 * that has left the list has written its last. */
static bool review(foreman *m, unsigned shard) {
  ward *w = &m->wards[shard];
  if (w->over) return false;
  shard_state state = shard_state_read(m->folder, shard);
  if (state.experiments > w->state.experiments) w->fruitless_starts = 0;
  w->state = state;
  if (m->active[shard]) return false;
  w->over = state.finished || w->fruitless_starts == FRUITLESS_STARTS;
  if (state.finished) {
    m->result->finished++;
    pass_on_warnings(m, shard);
  } else if (w->over) {
    give_up(m, shard);
  } else {
    if (w->started && !w->fruitless_starts)
      progress_print(m->shown, "shard %u ended early, and is resumed", shard + 1);
    w->started = true;
    w->fruitless_starts++;
  }
  return !w->over;
}

static bool start_idle_shards(foreman *m, GError **error) {
  bool wanted[MOST_SHARDS], any = false;
  for (unsigned shard = 0; shard < m->folder->shards; shard++)
    any |= wanted[shard] = review(m, shard);
  return !any || m->executor->start(m->executor, wanted, error);
}

/* Returns whether any shard has work left. */
static bool show_progress(const foreman *m, double shard_budget_ms, double budget_ms) {
  unsigned shards = m->folder->shards, over = 0;
  uint64_t experiments = 0;
  double done = 0;
  for (const ward *w = m->wards; w < m->wards + shards; w++) {
    over += w->over;
    experiments += w->state.experiments;
    done += w->over ? 1 : MIN(1, w->state.spent_ms / shard_budget_ms);
  }
  progress_update(m->shown, budget_ms * done / shards, "%lu experiments, %u of %u shards ended",
                  experiments, over, shards);
  return over < shards;
}

static void pause_before_list(const executor *e, double start_ms) {
  double now_ms = wall_ms();
  double pause_ms =
      CLAMP((now_ms - start_ms) * PAUSE_SHARE, e->shortest_pause_ms, e->longest_pause_ms);
  while (!interrupt_came() && wall_ms() < now_ms + pause_ms) g_usleep(TICK_MS * 1000UL);
}

static void cancel_and_wait(foreman *m) {
  executor *e = m->executor;
  g_autoptr(GError) cause = NULL;
  bool ok = e->cancel(e, &cause);
  for (double end_ms = wall_ms() + CANCEL_WAIT_MS; ok && wall_ms() < end_ms;) {
    ok = e->list(e, m->active, &cause);
    if (ok && !memchr(m->active, true, m->folder->shards)) return;
    g_usleep((gulong)e->shortest_pause_ms * 1000);
  }
  progress_print(m->shown, "warning: shards may still be running: %s",
                 cause ? cause->message : "they are slow to end");
}

/* A busy controller may not answer for a while, and the shards run on meanwhile. */
static bool list_patiently(foreman *m, double start_ms, GError **error) {
  for (unsigned tries = 1;; tries++) {
    pause_before_list(m->executor, start_ms);
    if (interrupt_came() ||
        m->executor->list(m->executor, m->active, tries == FAILED_LISTS ? error : NULL))
      return true;
    if (tries == FAILED_LISTS) return false;
  }
}

bool foreman_run(executor *e, const shard_folder *f, double shard_budget_ms, double budget_ms,
                 progress *shown, foreman_result *result, GError **error) {
  g_autoptr(GHashTable) warnings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  foreman m = {.executor = e, .folder = f, .shown = shown, .result = result, .warnings = warnings};
  *result = (foreman_result){0};
  double start_ms = wall_ms();
  interrupt_handlers earlier = interrupt_catch();
  bool ok = e->list(e, m.active, error);
  while (ok && !interrupt_came() && (ok = start_idle_shards(&m, error)) &&
         show_progress(&m, shard_budget_ms, budget_ms))
    ok = list_patiently(&m, start_ms, error);
  result->interrupted = interrupt_came();
  if (result->interrupted) cancel_and_wait(&m);
  interrupt_release(earlier);
  return ok;
}
