#include "runtime/tier/heat.h"

#include "runtime/clock.h"
#include "runtime/extract/counts.h"
#include "runtime/tier/sampler.h"

#include <math.h>

static const double BASELINE_MS_AN_INSTRUCTION = 0.13e-6;
/* Fewer calls and trips than this cannot add up to enough to look at a function's body for. */
enum { FEWEST_TICKS = 100 };
enum { SMALL_CALLEE = 70, SMALL_CALLEE_DEPTH = 4 };
static const double CALL_INSTRUCTIONS = 10;
/* Nothing moves up by samples before this, and starting the kernel's sampling is not free. */
static const double SAMPLE_FROM_MS = 60;

void heat_map_init(heat_map *map, engine *e) {
  *map = (heat_map){.engine = e,
                    .all = g_ptr_array_new(),
                    .updated_ms = wall_ms(),
                    .by_function = g_new0(heat *, e->program->function_count)};
}

double heat_block_ms(const shape *s, const double *counts, unsigned block) {
  return counts[block] * s->blocks[block].size * BASELINE_MS_AN_INSTRUCTION;
}

static uint64_t ticks_of(const heat *h) {
  const uint32_t *counters = the_channel()->functions[h->function].counters;
  uint64_t ticks = 0;
  for (unsigned i = 0; counters && i < COUNTER_FIRST_LOOP + h->loop_count; i++)
    ticks += counters[i];
  return ticks;
}

bool heat_is_small(const shape *s) {
  return s->inlinable && !s->graph->loop_count && s->size <= SMALL_CALLEE;
}

/* What a call costs in the baseline that inlining would take over, in instructions. */
static double inlinable_cost(const program *p, uint32_t callee, unsigned depth) {
  const shape *s = p->symbols[callee].shape;
  if (!s || !heat_is_small(s) || depth == 0) return 0;
  double cost = CALL_INSTRUCTIONS + s->size / 2.0;
  for (unsigned i = 0; i < s->call_count; i++)
    cost += inlinable_cost(p, s->calls[i].callee, depth - 1) / (s->calls[i].block ? 2 : 1);
  return cost;
}

double heat_counted_ms(program *p, uint32_t function) {
  const shape *s = shape_of(p, &p->symbols[function]);
  g_autofree double *counts = counts_new(s, counters_of(p, &p->symbols[function]));
  double ms = 0;
  for (unsigned b = 0; b < s->graph->block_count; b++) ms += heat_block_ms(s, counts, b);
  for (const direct_call *call = s->calls; call < s->calls + s->call_count; call++)
    if (counts[call->block] > 0)
      ms += counts[call->block] * inlinable_cost(p, call->callee, SMALL_CALLEE_DEPTH) *
            BASELINE_MS_AN_INSTRUCTION;
  return ms;
}

static void follow_new_code(heat_map *map) {
  const engine *e = map->engine;
  for (; map->log_seen < e->log->len; map->log_seen++) {
    const compilation *made = &g_array_index(e->log, compilation, map->log_seen);
    if (map->by_function[made->function]) continue;
    heat *h = map->by_function[made->function] = g_new0(heat, 1);
    h->function = made->function;
    h->loop_count = e->functions[made->function].loop_count;
    h->optimised = g_new0(warmth, 1 + h->loop_count);
    if (made->cached) { /* its counters go on from earlier runs */
      h->ticks = ticks_of(h);
      h->counted_ms = -1;
    }
    g_ptr_array_add(map->all, h);
  }
}

static void read_counters(program *p, heat *h) {
  uint64_t ticks = ticks_of(h);
  h->running = ticks != h->ticks;
  if (ticks - h->ticks < FEWEST_TICKS && h->counted_ms <= 0) return;
  if (!h->running) return;
  double ms = heat_counted_ms(p, h->function);
  if (h->counted_ms < 0) h->counted_ms = ms * (double)h->ticks / (double)ticks;
  h->baseline.fresh_ms = MAX(0, ms - h->counted_ms);
  h->hotness_ms += h->baseline.fresh_ms / BASELINE_SLOWDOWN;
  h->counted_ms = ms;
  h->ticks = ticks;
}

static warmth *warmth_of(const heat_map *map, const code_range *range) {
  heat *h = map->by_function[range->function];
  return h && range->level && range->loop < (int)h->loop_count ? &h->optimised[1 + range->loop]
                                                               : NULL;
}

/* A small callee's time is its caller's too, since only the caller can do away with the call. */
static void take_sample(void *context, const code_range *range, const code_range *caller,
                        double ms) {
  enum { SMALL_CALLEE_BYTES = 256 };
  heat_map *map = context;
  warmth *own = warmth_of(map, range);
  if (!own) return;
  own->fresh_ms += ms;
  map->by_function[range->function]->hotness_ms += ms;
  if (!caller || caller->function == range->function || range->size > SMALL_CALLEE_BYTES ||
      !warmth_of(map, caller))
    return;
  warmth_of(map, caller)->fresh_ms += ms;
  uint32_t *known = map->by_function[caller->function]->sampled_callees;
  unsigned place = 0;
  while (place + 1 < SAMPLED_CALLEES && known[place] && known[place] != range->function + 1)
    place++;
  known[place] = range->function + 1;
}

static void blend(warmth *w, double interval_ms, double memory) {
  w->rate = memory * w->rate + (1 - memory) * w->fresh_ms / interval_ms;
  w->fresh_ms = 0;
}

void heat_map_update(heat_map *map) {
  engine *e = map->engine;
  double now_ms = wall_ms(), interval_ms = now_ms - map->updated_ms,
         age_ms = now_ms - e->started_ms;
  if (interval_ms <= 0) return;
  map->updated_ms = now_ms;
  follow_new_code(map);
  if (!map->sampler_tried && age_ms > SAMPLE_FROM_MS) {
    map->sampler_tried = true;
    map->sampler = sampler_new(e->guest);
  }
  if (map->sampler) sampler_drain(map->sampler, take_sample, map);
  /* Samples are few, so they are averaged over longer than counts. */
  double count_memory = exp(-interval_ms / (10 + age_ms / 8)),
         sample_memory = exp(-interval_ms / (100 + age_ms / 2));
  for (unsigned i = 0; i < map->all->len; i++) {
    heat *h = map->all->pdata[i];
    read_counters(e->program, h);
    blend(&h->baseline, interval_ms, count_memory);
    for (unsigned u = 0; u <= h->loop_count; u++)
      if (map->sampler)
        blend(&h->optimised[u], interval_ms, sample_memory);
      else /* Without samples, code is taken to stay as hot as it was last seen to be. */
        h->hotness_ms += h->optimised[u].rate * interval_ms;
  }
}

void heat_move(program *p, heat *h, int loop) {
  read_counters(p, h);
  h->optimised[1 + loop].rate += MIN(h->baseline.rate, 1) / BASELINE_SLOWDOWN;
  h->baseline = (warmth){0, 0};
}
