#include "runtime/tier/on_stack.h"

#include "runtime/extract/counts.h"
#include "runtime/extract/region.h"

/* New code starts at the next call or trip, so one that is longer than this is too long a wait. */
static const double LONG_CALL_MS = 1.5, LONG_TRIP_MS = 8;
/* Less than this after new code came in is only the old frames running out. */
static const double LINGERING_MS = 1;

/* The baseline time in each loop, with the loops inside it. */
static double *loop_ms_new(const shape *s, const uint32_t *counters) {
  const cfg *graph = s->graph;
  g_autofree double *counts = counts_new(s, counters);
  double *ms = g_new0(double, graph->loop_count + 1);
  for (unsigned b = 0; b < graph->block_count; b++)
    if (graph->blocks[b].loop != NO_LOOP) ms[graph->blocks[b].loop] += heat_block_ms(s, counts, b);
  for (unsigned l = graph->loop_count; l-- > 0;)
    if (graph->loops[l].parent != NO_LOOP) ms[graph->loops[l].parent] += ms[l];
  return ms;
}

void on_stack_forget(engine *e, heat *h) {
  if (!h->loop_count) return;
  symbol *function = &e->program->symbols[h->function];
  g_free(h->loop_ms_seen);
  h->loop_ms_seen = loop_ms_new(shape_of(e->program, function), counters_of(e->program, function));
}

static double recent_ms(const heat *h, const double *loop_ms, int loop) {
  return loop_ms[loop] - (h->loop_ms_seen ? h->loop_ms_seen[loop] : 0);
}

static int hottest_inside(const heat *h, const cfg *graph, const double *loop_ms, int outer) {
  int hottest = NO_LOOP;
  for (int l = outer + 1; l < (int)graph->loop_count; l++)
    if (graph->loops[l].parent == outer &&
        recent_ms(h, loop_ms, l) > (hottest == NO_LOOP ? 0 : recent_ms(h, loop_ms, hottest)))
      hottest = l;
  return hottest;
}

static double share_of(const shape *s, const region *r) {
  double size = 0;
  for (unsigned i = 0; i < r->blocks->len; i++) size += s->blocks[region_item(r->blocks, i)].size;
  return size / s->size;
}

/* The outermost hot loop whose header comes round soon. */
static bool choose_loop(engine *e, heat *h, const shape *s, const uint32_t *counters, int *loop,
                        double *share) {
  g_autofree double *loop_ms = loop_ms_new(s, counters);
  bool lingering = e->functions[h->function].whole.code;
  for (int l = NO_LOOP; (l = hottest_inside(h, s->graph, loop_ms, l)) != NO_LOOP;) {
    const version *v = engine_version(e, h->function, l);
    double recent = recent_ms(h, loop_ms, l), trips = counters[COUNTER_FIRST_LOOP + l];
    if (lingering && recent < LINGERING_MS) return false;
    if (v->code && recent < LONG_TRIP_MS) return false;
    if (!v->code && !v->failed && trips < 2 && recent < LONG_TRIP_MS / 2) return false;
    if (v->code || v->failed || trips < 2 || loop_ms[l] / trips > LONG_TRIP_MS) continue;
    g_autoptr(region) r = region_new(s, l);
    if (!r) continue;
    *loop = l;
    *share = share_of(s, r);
    return true;
  }
  return false;
}

bool on_stack_choose(engine *e, heat *h, int *loop, double *share) {
  symbol *function = &e->program->symbols[h->function];
  const shape *s = shape_of(e->program, function);
  const uint32_t *counters = counters_of(e->program, function);
  if (!counters) return false;
  const version *whole = &e->functions[h->function].whole;
  double calls = counters[COUNTER_CALLS];
  /* Whole code cannot be left in mid-call, so one call in each of several runs does not ask for it.
   */
  const uint32_t *earlier = e->functions[h->function].earlier_counters;
  double earlier_calls =
      earlier && engine_has_loop_code(e, h->function) ? earlier[COUNTER_CALLS] : 0;
  bool whole_open = !whole->code && !whole->failed && calls - earlier_calls >= 2;
  bool loops_open =
      h->loop_count && e->loop_slots[h->function]->frame_offsets && !e->program->debug_info;
  *loop = NO_LOOP;
  *share = 1;
  if (whole_open && (!loops_open || h->counted_ms / calls < LONG_CALL_MS)) return true;
  return (loops_open && h->running && choose_loop(e, h, s, counters, loop, share)) ||
         (whole_open && calls >= 4);
}

bool on_stack_affords_polling(program *p, uint32_t function, int loop) {
  static const double CALLEE_INSTRUCTIONS = 60, LONG_TRIP_INSTRUCTIONS = 120;
  const shape *s = shape_of(p, &p->symbols[function]);
  const uint32_t *counters = counters_of(p, &p->symbols[function]);
  g_autofree double *counts = counts_new(s, counters);
  double work = 0;
  for (unsigned b = 0; b < s->graph->block_count; b++)
    if (cfg_loop_contains(s->graph, loop, b))
      work += counts[b] * (s->blocks[b].size + s->blocks[b].indirect_calls * CALLEE_INSTRUCTIONS);
  for (const direct_call *call = s->calls; call < s->calls + s->call_count; call++) {
    const shape *callee = p->symbols[call->callee].shape;
    if (callee && cfg_loop_contains(s->graph, loop, call->block))
      work += counts[call->block] *
              (heat_is_small(callee) ? callee->size / 2.0 : LONG_TRIP_INSTRUCTIONS);
  }
  return work >= LONG_TRIP_INSTRUCTIONS * counts[s->graph->loops[loop].header];
}
