#include "collect/laboratory.h"

#include "collect/wrapper.h"
#include "core/level.h"
#include "runtime/clock.h"
#include "runtime/crash_guard.h"
#include "runtime/extract/facts.h"
#include "runtime/tier/heat.h"
#include "runtime/tier/profiles.h"

#include <math.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static const double LEAST_HOTNESS_MS = 0.3;
/* No version is this much slower than the baseline, probes and all. */
static const double HANG_FACTOR = 20, HANG_GRACE_MS = 2000, COMPILE_GRACE_MS = 300;

static void enter_baseline(engine *e, uint32_t function) {
  if (engine_need_baseline(e, function, true)) engine_enter(e, function, 0);
}

static void *share(laboratory *lab, const void *data, size_t size) {
  void *copy = arena_allocate(&lab->engine->program->space.tables, size, sizeof(void *));
  if (!copy) crash_guard_trip("no room for more plans");
  return memcpy(copy, data, size);
}

static const char *share_text(laboratory *lab, const char *text) {
  return text ? share(lab, text, strlen(text) + 1) : NULL;
}

const plan *laboratory_order(laboratory *lab, const subject *s, const plan *p) {
  plan *shared = share(lab, p, sizeof *p);
  shared->passes = share_text(lab, p->passes);
  shared->pass_options = share_text(lab, p->pass_options);
  shared->backend_options = share_text(lab, p->backend_options);
  order o = s->order;
  o.plan = shared;
  if (lab->patience > 0 && s->reference.address)
    o.limit_ms = (long)(lab->patience * s->reference.compile_ms + COMPILE_GRACE_MS);
  workers_submit(lab->engine->workers, &o);
  return shared;
}

candidate_code laboratory_link(laboratory *lab, const artifact *code) {
  const code_object *linked =
      linker_link(lab->engine->linker, code->object, code->level, NO_LOOP, NULL, NULL);
  size_t size = 0;
  const void *bytes = g_bytes_get_data(code->object, &size);
  return (candidate_code){linked ? linked->ranges[0].start : 0, XXH3_64bits(bytes, size),
                          code->compile_ms};
}

candidate_code laboratory_compile(laboratory *lab, subject *s, const plan *p) {
  laboratory_order(lab, s, p);
  g_auto(order_result) result = {0};
  workers_await(lab->engine->workers, &result);
  if (!result.code) return (candidate_code){0};
  s->features = result.report.features;
  return laboratory_link(lab, result.code);
}

static bool wrap(laboratory *lab, subject *s) {
  engine *e = lab->engine;
  uint32_t function = s->order.function;
  /* A worker's first compilations pay for its page faults. */
  if (lab->subjects->len < 2) laboratory_compile(lab, s, &lab->reference);
  s->reference = laboratory_compile(lab, s, &lab->reference);
  s->timed = arena_allocate(&e->program->space.tables, sizeof *s->timed, SPACE_GRANULE);
  if (!s->reference.address || !s->timed) return false;
  uintptr_t entry = s->reference.address;
  if (e->program->symbols[function].shape->wrappable) {
    for (unsigned slot = 0; slot < TIMING_SLOTS; slot++)
      s->timed->code[slot] = s->reference.address;
    if (!(entry = wrapper_link(e, function, s->timed, NULL))) return false;
    g_ptr_array_add(lab->subjects, s);
  }
  e->functions[function].whole.address = (uint32_t)entry;
  return true;
}

/* A hot function that is always inlined is never called, and so never becomes a subject. */
static void entry_needed(tiering *self, engine *e, uint32_t function) {
  laboratory *lab = (laboratory *)self;
  if (lab->by_function[function] && wrap(lab, lab->by_function[function]))
    engine_enter(e, function, 0);
  else
    enter_baseline(e, function);
}

static void choose_subjects(laboratory *lab, double horizon_ms) {
  engine *e = lab->engine;
  program *p = e->program;
  g_autofree double *ms = g_new0(double, p->function_count);
  double total_ms = 0;
  for (uint32_t f = 0; f < p->function_count; f++)
    if (the_channel()->functions[f].counters) total_ms += ms[f] = heat_counted_ms(p, f);
  for (uint32_t f = 0; f < p->function_count; f++) {
    function_slot *slot = &the_channel()->functions[f];
    if (!slot->counters) continue;
    size_t size = slot->counter_count * sizeof *slot->counters;
    uint32_t *frozen = arena_allocate(&p->space.tables, size, sizeof *frozen);
    if (frozen) slot->counters = memcpy(frozen, slot->counters, size);
    double hotness_ms = ms[f] / total_ms * horizon_ms;
    if (!(hotness_ms >= LEAST_HOTNESS_MS)) continue;
    subject *s = lab->by_function[f] = g_new(subject, 1);
    *s = (subject){
        .order = {f, NO_LOOP, level_for_hotness(hotness_ms), .hints = {.hotness_ms = hotness_ms}},
        .name = engine_function_name(e, f),
        .measured = g_array_new(FALSE, FALSE, sizeof(record))};
    slot->code = 0;
    stubs_point(e->stubs, f, 0);
  }
}

bool laboratory_run(laboratory *lab, unsigned slot, bool pinned, outcome *result, GError **error) {
  for (unsigned i = 0; i < lab->subjects->len; i++) {
    timed_function *timed = ((subject *)lab->subjects->pdata[i])->timed;
    memset(timed->cells, 0, sizeof timed->cells);
    timed->slot = slot;
    timed->pinned = pinned;
    timed->calls_left = (int32_t)timed->threshold;
  }
  trial run;
  if (!trial_run(lab->engine, &lab->tiering, lab->job, lab->limit_ms, lab->lane, &run, error))
    return false;
  *result = trial_judge(&run, &lab->expected);
  return true;
}

static int hottest_first(const void *left, const void *right) {
  int64_t a = (*(subject *const *)left)->timed->cells[0].total,
          b = (*(subject *const *)right)->timed->cells[0].total;
  return (a < b) - (a > b);
}

/* The first run compiles the references, and sets the thresholds; the second has no compiler in it.
 */
static bool run_references(laboratory *lab, GError **error) {
  outcome result = OUTCOME_OK;
  if (!laboratory_run(lab, 0, true, &result, error)) return false;
  if (result == OUTCOME_WRONG_OUTPUT) lab->expected.output_hash = 0; /* it prints a time, say */
  for (unsigned i = 0; i < lab->subjects->len; i++)
    ((subject *)lab->subjects->pdata[i])->timed->threshold = 0;
  if (!laboratory_run(lab, 0, true, &result, error)) return false;
  if (result != OUTCOME_OK)
    return fail(error, "%s: optimised, it does not end as it does unoptimised (%s)", lab->job->name,
                outcome_name(result));
  g_ptr_array_sort(lab->subjects, hottest_first);
  for (unsigned i = 0; i < lab->subjects->len; i++) {
    subject *s = lab->subjects->pdata[i];
    s->first_ns = (uint64_t)fmax(0, timing_ns(s->timed->cells[0].total));
  }
  return true;
}

laboratory *laboratory_open(const job *j, const laboratory_options *options, GError **error) {
  const plan o2 = plan_from_modifier(MODIFIER_O2);
  engine *e = engine_open(j, &(engine_options){.sources = {.cache_folder = cache_folder_new()}},
                          policy_new_constant(&o2), error);
  if (!e) return NULL;
  if (options->compilers)
    e->workers = workers_new(e->program, e->compiler, e->policy, options->compilers);
  channel_claim();
  for (facts_scan *scan = facts_scan_new(e->program); facts_scan_step(scan);) continue;
  timing_calibrate(options->interval_ms);
  laboratory *lab = g_new(laboratory, 1);
  *lab = (laboratory){.tiering = {.entry_needed = entry_needed},
                      .engine = e,
                      .job = j,
                      .lane = options->lane,
                      .patience = options->patience,
                      .reference = options->reference ? *options->reference : o2,
                      .by_function = g_new0(subject *, e->program->function_count),
                      .subjects = g_ptr_array_new()};
  /* All in the baseline, for the right output and a profile of the whole run. */
  if (!trial_run(e, &lab->tiering, j, INFINITY, ANY_LANE, &lab->expected, error)) return NULL;
  lab->limit_ms = HANG_FACTOR * lab->expected.wall_ms + HANG_GRACE_MS;
  choose_subjects(lab, options->horizon_ms);
  g_autofree standing *unused = g_new0(standing, e->program->function_count);
  if (options->profile) profiles_apply(e, options->profile, unused);
  return run_references(lab, error) ? lab : NULL;
}
