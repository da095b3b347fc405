#include "runtime/tier/burst.h"

#include "adapt/similarity.h"
#include "runtime/clock.h"
#include "runtime/extract/counts.h"
#include "runtime/tier/on_stack.h"

#include <math.h>
#include <string.h>

/* A burst goes by the work that it has counted, since the guest may not be running. */
static const double COUNTED_INSTRUCTIONS = 6e6, LONGEST_COUNTING_MS = 30, LONGEST_WAIT_MS = 1000,
                    PAUSE_MS = 0.5;
/* A call that starts in the burst ends in the baseline, unless its loops have code. */
static const double SHORT_CALL_MS = 0.5, STUCK_SHARE_OF_AGE = 0.01;
enum { MOST_MEMBERS = 64, FEWEST_TICKS = 200 };
/* Profiles are compared as shares of their work, per mille. */
static const double WORK = 1000, IGNORED_WORK = 80, LEAST_SIMILARITY = 0.8;
/* Code suffers from work on paths that it took for cold, hardly from shifts among the warm ones. */
static const double UNFORESEEN_GROWTH = 32, LEAST_UNFORESEEN_WORK = 200;
/* Of the burst's work, for the first function's code to be out of date. */
static const double LEAST_CHANGED_SHARE = 0.25;
/* What ran before may come back, so it keeps a little weight. */
static const double OLD_WEIGHT = 1.0 / 256;

typedef struct {
  heat *heat;
  const shape *shape;
  uint32_t *counters, *old_counters, *new_counters;
  const uint32_t *assumed; /* the counters that the optimised code was made for */
  uint64_t old_ticks;
  bool changed;
} member;

/* The callees wait until the first function is in the baseline, or they would only slow it. The
 * counters are not written until the guest has left the baseline, since it would undo that. */
typedef enum { WAITING, COUNTING, LEAVING } stage;

struct burst {
  heat_map *map;
  GArray *members;
  double started_ms;
  uint64_t ticks_at_start;
  stage stage;
  bool of_cached_code;
};

static member *member_at(const burst *b, unsigned index) {
  return &g_array_index(b->members, member, index);
}

static bool has_short_calls(program *p, uint32_t function) {
  const uint32_t *counters = counters_of(p, &p->symbols[function]);
  return counters && heat_counted_ms(p, function) <= SHORT_CALL_MS * counters[COUNTER_CALLS];
}

static bool add_member(burst *b, uint32_t function) {
  engine *e = b->map->engine;
  heat *h = b->map->by_function[function];
  for (unsigned i = 0; i < b->members->len; i++)
    if (member_at(b, i)->heat == h) return false;
  if (!h || e->functions[function].pending || !engine_compile_baseline(e, function, true, NULL) ||
      !counters_of(e->program, &e->program->symbols[function]))
    return false;
  member m = {h, e->program->symbols[function].shape,
              .counters = the_channel()->functions[function].counters};
  g_array_append_val(b->members, m);
  return true;
}

static void add_callee(burst *b, uint32_t function) {
  program *p = b->map->engine->program;
  if (b->members->len < MOST_MEMBERS && b->map->by_function[function] &&
      imports_could_take(shape_of(p, &p->symbols[function])) && has_short_calls(p, function))
    add_member(b, function);
}

static void add_callees(burst *b) {
  program *p = b->map->engine->program;
  for (unsigned i = 0; i < b->members->len; i++) {
    member m = *member_at(b, i);
    for (unsigned k = 0; k < m.shape->call_count; k++) add_callee(b, m.shape->calls[k].callee);
    for (unsigned site = 0; site < shape_indirect_sites(m.shape); site++) {
      const symbol *target =
          program_function_at(p, counters_usual_target(m.shape, m.counters, site));
      if (target) add_callee(b, program_ordinal(p, target));
    }
  }
}

static bool is_safe(engine *e, uint32_t function) {
  const function_state *state = &e->functions[function];
  if (engine_has_loop_code(e, function)) return true;
  return state->whole.code &&
         (has_short_calls(e->program, function) ||
          state->whole.code->compile_ms < STUCK_SHARE_OF_AGE * (wall_ms() - e->started_ms));
}

burst *burst_new(heat_map *map, uint32_t function) {
  engine *e = map->engine;
  burst *b = g_new(burst, 1);
  *b = (burst){.map = map,
               .of_cached_code = map->by_function[function]->from_cache,
               .members = g_array_new(FALSE, FALSE, sizeof(member))};
  if (!is_safe(e, function) || !add_member(b, function)) {
    g_array_unref(burst_end(b));
    return NULL;
  }
  add_callees(b);
  b->ticks_at_start = engine_ticks(e, function);
  b->started_ms = wall_ms();
  engine_suspend(e, function);
  return b;
}

bool burst_is_counting(const burst *b) { return b->stage != WAITING; }

static void start_counting(burst *b) {
  for (unsigned i = 0; i < b->members->len; i++) {
    member *m = member_at(b, i);
    m->old_counters = g_memdup2(m->counters, m->shape->counter_count * sizeof *m->counters);
    const uint32_t *earlier = b->map->engine->functions[m->heat->function].earlier_counters;
    m->assumed = b->of_cached_code && earlier ? earlier : m->old_counters;
    m->old_ticks = engine_ticks(b->map->engine, m->heat->function);
    engine_suspend(b->map->engine, m->heat->function);
  }
  b->stage = COUNTING;
  b->started_ms = wall_ms();
}

/* What the burst added to the counts, with the latest targets. */
static uint32_t *new_counters_new(const member *m) {
  uint32_t *counters = g_memdup2(m->counters, m->shape->counter_count * sizeof *counters);
  for (unsigned i = 0; i < m->shape->first_target_counter; i++) counters[i] -= m->old_counters[i];
  for (unsigned site = 0; site < shape_indirect_sites(m->shape); site++) {
    size_t cursor = shape_target_cursor(m->shape, site);
    counters[cursor] -= m->old_counters[cursor];
  }
  return counters;
}

/* Each block's share of the work, and after them that of each indirect call. */
static double *work_new(const shape *s, const uint32_t *counters, double *total) {
  static const double INDIRECT_CALL = 40; /* instructions, with what inlining could save */
  unsigned blocks = s->graph->block_count, sites = shape_indirect_sites(s);
  g_autofree double *counts = counts_new(s, counters);
  double *work = g_new0(double, blocks + 2 * sites);
  *total = 0;
  for (unsigned b = 0; b < blocks; b++) *total += work[b] = counts[b] * s->blocks[b].size;
  for (unsigned site = 0; site < sites; site++)
    *total += work[blocks + site] = counters[shape_target_cursor(s, site)] * INDIRECT_CALL;
  for (unsigned i = 0; *total > 0 && i < blocks + sites; i++) work[i] *= WORK / *total;
  return work;
}

static bool has_counted_enough(const burst *b) {
  double all_work = 0;
  for (unsigned i = 0; i < b->members->len; i++) {
    g_autofree uint32_t *counters = new_counters_new(member_at(b, i));
    double work = 0;
    g_free(work_new(member_at(b, i)->shape, counters, &work));
    all_work += work;
  }
  return all_work >= COUNTED_INSTRUCTIONS || wall_ms() - b->started_ms >= LONGEST_COUNTING_MS;
}

static void resume(const burst *b) {
  for (unsigned i = 0; i < b->members->len; i++)
    engine_resume(b->map->engine, member_at(b, i)->heat->function);
}

double burst_advance(burst *b) {
  if (b->stage == WAITING) {
    if (engine_ticks(b->map->engine, member_at(b, 0)->heat->function) != b->ticks_at_start)
      start_counting(b);
    else if (wall_ms() - b->started_ms >= LONGEST_WAIT_MS)
      return 0;
  } else if (b->stage == COUNTING && has_counted_enough(b)) {
    resume(b);
    b->stage = LEAVING;
    b->started_ms = wall_ms();
  }
  return b->stage == LEAVING && wall_ms() - b->started_ms >= PAUSE_MS ? 0 : PAUSE_MS;
}

/* Also gives the work that the member did in the burst. */
static bool has_changed(const member *m, double *work) {
  const shape *s = m->shape;
  unsigned blocks = s->graph->block_count, sites = shape_indirect_sites(s);
  double old_work = 0;
  g_autofree double *before = work_new(s, m->assumed, &old_work);
  g_autofree double *now = work_new(s, m->new_counters, work);
  for (unsigned site = 0; site < sites; site++) {
    if (counters_usual_target(s, m->assumed, site) ==
        counters_usual_target(s, m->new_counters, site))
      continue;
    now[blocks + sites + site] = now[blocks + site];
    now[blocks + site] = 0;
  }
  size_t count = blocks + 2 * (size_t)sites;
  double unforeseen = 0;
  for (size_t i = 0; i < count; i++)
    unforeseen += now[i] > UNFORESEEN_GROWTH * before[i] ? now[i] : 0;
  return unforeseen >= LEAST_UNFORESEEN_WORK &&
         similarity(before, now, count, IGNORED_WORK / sqrt((double)count)) < LEAST_SIMILARITY;
}

static void keep_new_counts(const member *m) {
  const shape *s = m->shape;
  double old_sum = 1, new_sum = 0;
  for (unsigned i = 0; i < s->first_target_counter; i++) {
    old_sum += m->old_counters[i];
    new_sum += m->new_counters[i];
  }
  memcpy(m->counters, m->new_counters, s->counter_count * sizeof *m->counters);
  for (unsigned i = 0; i < s->first_target_counter; i++)
    m->counters[i] += (uint32_t)(m->old_counters[i] * OLD_WEIGHT * new_sum / old_sum);
}

static void find_changes(const burst *b, GArray *changed) {
  double all_work = 0, changed_work = 0;
  for (unsigned i = 0; i < b->members->len; i++) {
    member *m = member_at(b, i);
    double work = 0;
    m->new_counters = new_counters_new(m);
    m->changed = has_changed(m, &work) &&
                 engine_ticks(b->map->engine, m->heat->function) - m->old_ticks >= FEWEST_TICKS;
    all_work += work;
    changed_work += m->changed ? work : 0;
  }
  for (unsigned i = 0; changed_work > LEAST_CHANGED_SHARE * all_work && i < b->members->len; i++) {
    const member *m = member_at(b, i);
    if (m->changed) keep_new_counts(m);
    if (m->changed || i == 0) g_array_append_val(changed, m->heat->function);
  }
}

GArray *burst_end(burst *b) {
  GArray *changed = g_array_new(FALSE, FALSE, sizeof(uint32_t));
  resume(b);
  if (b->stage == LEAVING) find_changes(b, changed);
  for (unsigned i = 0; b->stage != WAITING && i < b->members->len; i++) {
    member *m = member_at(b, i);
    heat_recount(b->map, m->heat);
    on_stack_forget(b->map->engine, m->heat);
    g_free(m->old_counters);
    g_free(m->new_counters);
  }
  g_array_unref(b->members);
  g_free(b);
  return changed;
}
