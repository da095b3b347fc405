/* The search for the least compile and run time together: an ordinary sweep, first of the starting
 * model's own modifiers and then of what their results suggest. */
#include "runtime/clock.h"
#include "tune/lesson.h"
#include "tune/method.h"
#include "tune/sweep_place.h"

#include <signal.h>

static const double TURN_MS = 0.1;
/* Of the time left: for the model's own modifiers, and for a sweep to start its last round in. */
static const double LIST_SHARE = 0.6, STARTING_SHARE = 0.9;
/* The best so far is worked out between sweeps, each of which sets the programs up again. */
static const double SHORTEST_SWEEP_MS = 45000, LEAST_USEFUL_MS = 500;
/* A short budget goes to fewer functions and runs, or not even one round would end within it. */
static const double MS_A_FUNCTION = 1500, MS_A_REPEAT = 60000;
enum { MOST_REPEATS = 3, FEWEST_FUNCTIONS = 8, MOST_FUNCTIONS = 200 };

typedef struct {
  const tuning *tuning;
  const budget *budget;
  archive_writer *writer;
  const GArray *list;
} sweeper;

/* A sweep finishes the round that it has begun, however long, unless it is told to stop. */
static bool gather_until(const sweeper *s, const sweep_options *options, progress *shown,
                         GError **error) {
  const tune_options *o = s->tuning->options;
  timer_t timer = NULL;
  long left_ms = (long)MAX(budget_left_ms(s->budget), 1);
  bool timed =
      o->place->sharding.executor == EXECUTOR_LOCAL &&
      timer_create(CLOCK_MONOTONIC,
                   &(struct sigevent){.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGTERM},
                   &timer) == 0;
  if (timed)
    timer_settime(timer, 0,
                  &(struct itimerspec){.it_value = {left_ms / 1000, (left_ms % 1000) * 1000000}},
                  NULL);
  double end_ms = wall_ms() + (double)left_ms - 1;
  sweep_summary summary;
  bool ok = gather(o->programs, options, &o->place->sharding, s->writer, shown, &summary, error);
  if (timed) timer_delete(timer);
  if (summary.interrupted) budget_interrupt();
  if (timed && wall_ms() >= end_ms) budget_take_interruption();
  return ok;
}

static bool sweep_for(const sweeper *s, search_kind kind, double ms, GError **error) {
  const tuning *t = s->tuning;
  const struct sweep_place *place = t->options->place;
  unsigned count = suite_count(t->options->programs);
  unsigned at_once = place->sharding.executor == EXECUTOR_LOCAL ? MIN(place->jobs, count) : count;
  double each_ms = t->options->budget_ms * at_once / count;
  sweep_options options = {
      .session = {.search = {kind, t->options->seed, s->list, t->horizon_ms},
                  .laboratory = {.horizon_ms = t->horizon_ms, .interval_ms = TURN_MS},
                  .repeats = (unsigned)CLAMP(each_ms / MS_A_REPEAT, 1, (double)MOST_REPEATS),
                  .most_functions = (unsigned)CLAMP(
                      each_ms / MS_A_FUNCTION, (double)FEWEST_FUNCTIONS, (double)MOST_FUNCTIONS)},
      .budget_ms = ms,
      .jobs = place->jobs};
  g_autofree char *title =
      g_strdup_printf("sweep, best so far %.3f of -O2",
                      lesson_best_ratio(archive_writer_contents(s->writer), t->run_ms));
  g_autoptr(progress) shown = progress_new(title, ms);
  return budget_is_spent(s->budget) || gather_until(s, &options, shown, error);
}

static bool has_searched(const archive *a, const job *j) {
  for (unsigned i = 0; i < a->records->len; i++)
    if (archive_record(a, i)->search != SEARCH_LIST &&
        g_str_equal(archive_string(a, archive_record(a, i)->program), j->name))
      return true;
  return false;
}

static bool sweep_all(const sweeper *s, GError **error) {
  const tune_options *o = s->tuning->options;
  const archive *results = archive_writer_contents(s->writer);
  bool listed = true, here = o->place->sharding.executor == EXECUTOR_LOCAL;
  for (unsigned i = 0; i < suite_count(o->programs); i++)
    listed &= has_searched(results, suite_job(o->programs, i));
  double left_ms = budget_left_ms(s->budget);
  if (!listed && !sweep_for(s, SEARCH_LIST, LIST_SHARE * left_ms, error)) return false;
  /* The wait in a cluster's queue does not count. */
  budget rest = *s->budget;
  if (!here && !listed) rest.end_ms = MAX(rest.end_ms, wall_ms() + (1 - LIST_SHARE) * left_ms);
  sweeper later = {s->tuning, &rest, s->writer, s->list};
  unsigned sweeps = 1;
  if (here && !o->place->sharding.shards)
    sweeps =
        (unsigned)CLAMP(budget_left_ms(&rest) / SHORTEST_SWEEP_MS / suite_count(o->programs), 1, 8);
  for (; sweeps && results->records->len && budget_left_ms(&rest) > LEAST_USEFUL_MS; sweeps--)
    if (!sweep_for(&later, SEARCH_SIMILAR, STARTING_SHARE * budget_left_ms(&rest) / sweeps, error))
      return false;
  return true;
}

bool total_search(tuning *t, const budget *b, model *m, GError **error) {
  g_autofree char *cpu = sweep_cpu_new();
  g_autoptr(archive_writer) writer = archive_writer_new(t->report->state, cpu, error);
  g_autoptr(GArray) list = lesson_modifiers_new(m);
  if (!writer || !sweep_all(&(sweeper){t, b, writer, list}, error)) return false;
  const archive *results = archive_writer_contents(writer);
  t->report->pinned_functions = lesson_apply(results, t->options->seed, m);
  t->report->experiments = t->report->pinned_functions ? results->records->len : 0;
  return true;
}
