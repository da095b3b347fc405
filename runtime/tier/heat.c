#include "runtime/tier/heat.h"

#include "runtime/clock.h"
#include "runtime/extract/counts.h"
#include "runtime/watch/sampler.h"

#include <math.h>

static const double BASELINE_MS_AN_INSTRUCTION = 0.13e-6;
/* Fewer calls and trips than this cannot add up to enough to look at a function's body for. */
enum { FEWEST_TICKS = 100 };
enum { SMALL_CALLEE = 70, SMALL_CALLEE_DEPTH = 4 };
static const double CALL_INSTRUCTIONS = 10;
/* Nothing moves up by samples before this, and starting the kernel's sampling is not free. */
static const double SAMPLE_FROM_MS = 60;
static const double SAMPLE_PERIOD_MS = 4, TRIGGER_SAMPLE_PERIOD_MS = 1;

heat_map *heat_map_new(engine *e, const trigger_rule *rule, bool seeks_suspects) {
  heat_map *map = g_new(heat_map, 1);
  *map = (heat_map){.engine = e,
                    .rule = *rule,
                    .suspects = seeks_suspects ? g_ptr_array_new() : NULL,
                    .all = g_ptr_array_new(),
                    .updated_ms = wall_ms(),
                    .by_function = g_new0(heat *, e->program->function_count)};
  return map;
}

double heat_block_ms(const shape *s, const double *counts, unsigned block) {
  return counts[block] * s->blocks[block].size * BASELINE_MS_AN_INSTRUCTION;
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

static heat *heat_new(heat_map *map, const compilation *first) {
  heat *h = g_new(heat, 1);
  *h = (heat){.function = first->function,
              .optimised = g_new0(warmth, 1),
              .from_cache = first->cached,
              .phase_since_ms = map->engine->started_ms};
  if (first->cached) { /* its counters go on from earlier runs */
    h->ticks = engine_ticks(map->engine, h->function);
    h->counted_ms = -1;
  }
  g_ptr_array_add(map->all, h);
  return h;
}

static void follow_new_code(heat_map *map) {
  const engine *e = map->engine;
  for (; map->log_seen < e->log->len; map->log_seen++) {
    const compilation *made = &g_array_index(e->log, compilation, map->log_seen);
    heat **place = &map->by_function[made->function];
    heat *h = *place ? *place : (*place = heat_new(map, made));
    h->from_cache |= made->cached;
    /* Its loops are known once it has a baseline, which code from the cache may get late. */
    unsigned loop_count = e->functions[made->function].loop_count;
    if (h->loop_count == loop_count) continue;
    warmth whole = h->optimised[0];
    g_free(h->optimised);
    h->optimised = g_new0(warmth, 1 + loop_count);
    h->optimised[0] = whole;
    h->loop_count = loop_count;
    if (h->counted_ms < 0) h->ticks = engine_ticks(e, h->function);
  }
}

static void read_counters(const engine *e, heat *h) {
  uint64_t ticks = engine_ticks(e, h->function);
  h->running = ticks != h->ticks;
  if (ticks - h->ticks < FEWEST_TICKS && h->counted_ms <= 0) return;
  if (!h->running) return;
  double ms = heat_counted_ms(e->program, h->function);
  if (h->counted_ms < 0) h->counted_ms = ms * (double)h->ticks / (double)MAX(ticks, 1);
  h->seen.counted.amount += (uint32_t)(ticks - h->ticks); /* right even if a counter has wrapped */
  h->seen.counted.ms += MAX(0, ms - h->counted_ms);
  h->counted_ms = ms;
  h->ticks = ticks;
}

static void read_trigger(const heat_map *map, heat *h) {
  read_counters(map->engine, h);
  h->seen.cycles = the_channel()->functions[h->function].cycles;
  double ms = map->rule.trigger->read(&h->seen).ms;
  h->baseline.fresh_ms = ms - h->read_ms;
  h->hotness_ms += h->baseline.fresh_ms / BASELINE_SLOWDOWN;
  h->read_ms = ms;
}

void heat_recount(heat_map *map, heat *h) {
  follow_new_code(map);
  h->ticks = engine_ticks(map->engine, h->function);
  h->counted_ms = heat_counted_ms(map->engine->program, h->function);
}

static warmth *warmth_of(const heat_map *map, const code_range *range) {
  heat *h = map->by_function[range->function];
  return h && range->level && range->loop < (int)h->loop_count ? &h->optimised[1 + range->loop]
                                                               : NULL;
}

/* Code from the cache may have been made for another input, so it is doubted after each period. */
static void watch_phase(heat_map *map, heat *h, uint64_t place) {
  if (!h->watch) h->watch = g_new0(phase_watch, 1);
  bool changed = phase_watch_note(h->watch, place);
  bool doubted = changed || (h->from_cache && !h->watch->samples);
  if (doubted && !g_ptr_array_find(map->suspects, h, NULL)) g_ptr_array_add(map->suspects, h);
}

/* A small callee's time is its caller's too, since only the caller can do away with the call. */
static void credit_caller(heat_map *map, const sample *taken) {
  enum { SMALL_CALLEE_BYTES = 256 };
  uint32_t callee = taken->range->function;
  heat *h = map->by_function[taken->caller->function];
  if (map->suspects) watch_phase(map, h, ~(uint64_t)callee);
  if (taken->range->size > SMALL_CALLEE_BYTES) return;
  warmth_of(map, taken->caller)->fresh_ms += taken->ms;
  uint32_t *known = h->sampled_callees;
  unsigned place = 0;
  while (place + 1 < SAMPLED_CALLEES && known[place] && known[place] != callee + 1) place++;
  known[place] = callee + 1;
}

static void take_sample(void *context, const sample *taken) {
  enum { PLACE_BYTES = 16 };
  heat_map *map = context;
  const code_range *range = taken->range, *caller = taken->caller;
  heat *h = map->by_function[range->function];
  if (h && !range->level) {
    h->seen.sampled.amount++;
    h->seen.sampled.ms += taken->ms;
  }
  warmth *own = warmth_of(map, range);
  if (!h || !own) return;
  own->fresh_ms += taken->ms;
  h->hotness_ms += taken->ms;
  if (map->suspects) watch_phase(map, h, (range->start + taken->offset) / PLACE_BYTES);
  if (caller && caller->function != range->function && warmth_of(map, caller))
    credit_caller(map, taken);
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
  bool at_once = map->rule.trigger->samples_at_once;
  if (!map->sampler_tried && (at_once || age_ms > SAMPLE_FROM_MS)) {
    map->sampler_tried = true;
    map->sampler = sampler_new(e->guest, at_once ? TRIGGER_SAMPLE_PERIOD_MS : SAMPLE_PERIOD_MS);
  }
  if (map->sampler) sampler_drain(map->sampler, take_sample, map);
  /* Samples are few, so they are averaged over longer than counts. */
  double count_memory = exp(-interval_ms / (10 + age_ms / 8)),
         sample_memory = exp(-interval_ms / (100 + age_ms / 2));
  for (unsigned i = 0; i < map->all->len; i++) {
    heat *h = map->all->pdata[i];
    read_trigger(map, h);
    blend(&h->baseline, interval_ms, count_memory);
    for (unsigned u = 0; u <= h->loop_count; u++)
      if (map->sampler)
        blend(&h->optimised[u], interval_ms, sample_memory);
      else /* Without samples, code is taken to stay as hot as it was last seen to be. */
        h->hotness_ms += h->optimised[u].rate * interval_ms;
  }
}

void heat_move(heat_map *map, heat *h, int loop) {
  follow_new_code(map);
  read_trigger(map, h);
  h->optimised[1 + loop].rate += MIN(h->baseline.rate, 1) / BASELINE_SLOWDOWN;
  h->baseline = (warmth){0, 0};
  h->seen_at_move = h->seen;
}
