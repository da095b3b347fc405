#include "collect/sweep.h"

#include "collect/interrupt.h"
#include "runtime/clock.h"

#include <poll.h>
#include <string.h>

/* Setting a program up is repeated for each session, but code and memory pile up within one. */
static const double LONGEST_SESSION_MS = 120000;
enum { PROGRESS_MS = 250 };

typedef struct {
  const job *job;
  session session;
  size_t rounds;  /* in the archive, with those of earlier sweeps */
  unsigned turns; /* sessions in this sweep */
  int lane;
  bool finished;
} entrant;

typedef struct {
  const sweep_options *options;
  archive *results;
  round_keeper keeper;
  progress *shown;
  sweep_summary *summary;
  entrant *entrants;
  unsigned count, running, failures;
  uint32_t next_run;
  double deadline_ms;
} sweep;

char *sweep_cpu_new(void) {
  char *name = LLVMGetHostCPUName(), *copy = g_strdup(name);
  LLVMDisposeMessage(name);
  return copy;
}

static size_t rounds_of(const archive *a, const char *program, search_kind kind) {
  size_t rounds = 0;
  for (size_t i = 0; i < a->records->len; i++) {
    const record *r = archive_record(a, i);
    if (i == 0 || r->run != r[-1].run || r->shard != r[-1].shard)
      rounds += r->search == kind && strcmp(archive_string(a, r->program), program) == 0;
  }
  return rounds;
}

/* Merged shards leave the highest number anywhere, not at the end. */
static uint32_t first_free_run(const archive *a) {
  uint32_t run = 0;
  for (size_t i = 0; i < a->records->len; i++) run = MAX(run, archive_record(a, i)->run + 1);
  return run;
}

void sweep_summary_add(sweep_summary *summary, const archive *results, size_t first) {
  for (size_t i = first; i < results->records->len; i++) {
    summary->experiments++;
    summary->failed += archive_record(results, i)->outcome != OUTCOME_OK;
  }
}

/* Programs take turns, starting with the one that an interrupted sweep did least for. */
static entrant *next_entrant(const sweep *s, unsigned *waiting) {
  entrant *next = NULL;
  for (entrant *e = s->entrants; e < s->entrants + s->count; e++) {
    if (e->finished || e->session.pid) continue;
    if (!next || e->turns < next->turns) *waiting = 0;
    if (!next || e->turns < next->turns || (e->turns == next->turns && e->rounds < next->rounds))
      next = e;
    *waiting += e->turns == next->turns;
  }
  return next;
}

static int free_lane(const sweep *s) {
  int lane = 0;
  for (const entrant *e = s->entrants; e < s->entrants + s->count;)
    if (e->session.pid && e->lane == lane) {
      lane++;
      e = s->entrants;
    } else {
      e++;
    }
  return lane;
}

static bool start_sessions(sweep *s, double now_ms, GError **error) {
  unsigned waiting = 0;
  for (entrant *e; s->running < s->options->jobs && (e = next_entrant(s, &waiting));) {
    double left_ms = s->deadline_ms - now_ms;
    if (left_ms <= 0) break;
    double share_ms = MIN(left_ms, left_ms * s->options->jobs / (waiting + s->running));
    session_options options = s->options->session;
    e->lane = free_lane(s);
    options.laboratory.lane += e->lane;
    if (!session_start(&e->session, e->job, &options, s->results,
                       wall_ms() + MIN(share_ms, LONGEST_SESSION_MS), error))
      return false;
    e->turns++;
    s->running++;
  }
  return true;
}

static bool take_event(sweep *s, entrant *e, GError **error) {
  g_autoptr(GError) cause = NULL;
  size_t before = s->results->records->len;
  session_event event = session_read(&e->session, e->job, s->results, &cause);
  if (event == SESSION_ROUND) {
    e->rounds++;
    for (size_t i = before; i < s->results->records->len; i++)
      archive_record(s->results, i)->run = s->next_run;
    s->next_run++;
    sweep_summary_add(s->summary, s->results, before);
    return s->keeper.keep(s->keeper.context, s->results, before, error);
  }
  s->running--;
  e->finished = event != SESSION_ENDED;
  if (event != SESSION_FAILED) return true;
  if (++s->failures == s->count) return fail(error, "%s", cause->message);
  progress_print(s->shown, "warning: %s; it is left out", cause->message);
  return true;
}

static bool await_events(sweep *s, GError **error) {
  unsigned count = s->count;
  g_autofree struct pollfd *pipes = g_new0(struct pollfd, count);
  for (unsigned i = 0; i < count; i++)
    pipes[i] =
        (struct pollfd){s->entrants[i].session.pid ? s->entrants[i].session.pipe : -1, POLLIN, 0};
  if (poll(pipes, count, PROGRESS_MS) <= 0) return true;
  for (unsigned i = 0; i < count; i++)
    if (pipes[i].revents && !take_event(s, &s->entrants[i], error)) return false;
  return true;
}

bool sweep_run_keeping(const suite *programs, const sweep_options *options, archive *results,
                       round_keeper keeper, progress *shown, sweep_summary *summary,
                       GError **error) {
  double start_ms = wall_ms();
  g_autofree entrant *entrants = g_new0(entrant, suite_count(programs));
  sweep s = {.options = options,
             .results = results,
             .keeper = keeper,
             .shown = shown,
             .summary = summary,
             .entrants = entrants,
             .count = suite_count(programs),
             .next_run = first_free_run(results),
             .deadline_ms = start_ms + options->budget_ms};
  for (unsigned i = 0; i < s.count; i++) {
    entrants[i].job = suite_job(programs, i);
    entrants[i].rounds = rounds_of(results, entrants[i].job->name, options->session.search.kind);
  }
  *summary = (sweep_summary){0};
  interrupt_handlers earlier = interrupt_catch();
  bool ok = start_sessions(&s, start_ms, error);
  while (ok && s.running && !interrupt_came()) {
    ok = await_events(&s, error) && (interrupt_came() || start_sessions(&s, wall_ms(), error));
    progress_update(shown, MIN(wall_ms() - start_ms, options->budget_ms), "%zu experiments",
                    summary->experiments);
  }
  for (unsigned i = 0; i < s.count; i++) session_kill(&s.entrants[i].session);
  interrupt_release(earlier);
  summary->elapsed_ms = wall_ms() - start_ms;
  summary->interrupted = interrupt_came();
  return ok;
}

static bool commit(void *writer, const archive *results, size_t first, GError **error) {
  (void)results, (void)first;
  return !writer || archive_writer_commit(writer, error);
}

bool sweep_run(const suite *programs, const sweep_options *options, archive *results,
               archive_writer *writer, progress *shown, sweep_summary *summary, GError **error) {
  return sweep_run_keeping(programs, options, results, (round_keeper){commit, writer}, shown,
                           summary, error);
}
