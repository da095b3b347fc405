#include "adapt/trace.h"
#include "core/level.h"
#include "runtime/clock.h"
#include "runtime/tier/ahead.h"
#include "runtime/tier/heat.h"
#include "runtime/tier/profiles.h"
#include "runtime/tier/tierings.h"
#include "runtime/watch/census.h"

/* What comes later goes into one last interval. */
enum { MOST_INTERVALS = 60000 };

typedef struct {
  tiering base;
  ahead *ahead;
  census *census;
  trace *trace;
  GArray *compiled; /* of uint32_t: the functions that have code */
  unsigned log_seen;
  uint32_t *ticks_seen;
  double *unrecorded;
  bool *on_stack;
  double next_ms;
} tracing;

static bool any_function(void *self, uint32_t function) {
  (void)self, (void)function;
  return true;
}

static void entry_needed(tiering *self, engine *e, uint32_t function) {
  (void)e;
  ahead_answer(((tracing *)self)->ahead, function);
}

static void note_on_stack(void *self, uintptr_t address) {
  const code_range *range = space_range(address);
  if (range) ((tracing *)self)->on_stack[range->function] = true;
}

static void end_interval(tracing *t, engine *e, bool last) {
  for (; t->log_seen < e->log->len; t->log_seen++)
    g_array_append_val(t->compiled, g_array_index(e->log, compilation, t->log_seen).function);
  GArray *interval =
      last || t->trace->intervals->len < MOST_INTERVALS ? trace_add_interval(t->trace) : NULL;
  if (interval) census_take(t->census, false, note_on_stack, t);
  for (unsigned i = 0; i < t->compiled->len; i++) {
    uint32_t f = g_array_index(t->compiled, uint32_t, i), ticks = (uint32_t)engine_ticks(e, f);
    t->unrecorded[f] += ticks - t->ticks_seen[f]; /* right even if a counter has wrapped */
    t->ticks_seen[f] = ticks;
    if (!interval || !(t->unrecorded[f] > 0 || t->on_stack[f])) continue;
    g_array_append_val(interval, ((activity){f, t->on_stack[f], t->unrecorded[f]}));
    t->unrecorded[f] = 0;
    t->on_stack[f] = false;
  }
}

static double idle(tiering *self, engine *e) {
  tracing *t = (tracing *)self;
  census_tidy(t->census);
  if (wall_ms() >= t->next_ms) {
    end_interval(t, e, false);
    t->next_ms = wall_ms() + TRACE_INTERVAL_MS;
  }
  return ahead_compile(t->ahead) ? 0 : t->next_ms - wall_ms();
}

static uint32_t optimised_size(engine *e, uint32_t function) {
  double hotness_ms = heat_counted_ms(e->program, function) / BASELINE_SLOWDOWN;
  g_auto(order_result) result = {0};
  workers_submit(e->workers,
                 &(order){function, NO_LOOP, level_for_hotness(hotness_ms),
                          .hotness_ms = hotness_ms, .hints = {.hotness_ms = hotness_ms}});
  workers_await(e->workers, &result);
  return result.code ? (uint32_t)artifact_size(result.code) : 0;
}

static GVariant *finish(tiering *self, engine *e, bool record_wanted) {
  (void)record_wanted;
  tracing *t = (tracing *)self;
  end_interval(t, e, true);
  g_autofree double *totals = trace_totals_new(t->trace);
  for (uint32_t f = 0; f < e->program->function_count; f++)
    if (totals[f] >= TRACE_HOT_COUNT)
      trace_function(t->trace, f)->code_bytes = optimised_size(e, f);
  workers_stop(e->workers);
  return trace_encode(t->trace);
}

tiering *tiering_tracing_new(engine *e) {
  uint32_t count = e->program->function_count;
  tracing *t = g_new(tracing, 1);
  *t = (tracing){.base = {.entry_needed = entry_needed, .idle = idle, .finish = finish},
                 .ahead = ahead_new(e, true, any_function, t),
                 .census = census_new(e),
                 .trace = profiles_empty_trace_new(e),
                 .compiled = g_array_new(FALSE, FALSE, sizeof(uint32_t)),
                 .ticks_seen = g_new0(uint32_t, count),
                 .unrecorded = g_new0(double, count),
                 .on_stack = g_new0(bool, count),
                 .next_ms = wall_ms() + TRACE_INTERVAL_MS};
  return &t->base;
}
