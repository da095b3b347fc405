#include "runtime/tier/promotions.h"

#include "core/level.h"
#include "features/scan.h"
#include "runtime/clock.h"
#include "runtime/tier/on_stack.h"

#include <string.h>

/* A run is expected to last as long again as it has, and this much more. */
static const double GRACE_MS = 100;
/* What compiling on a spare core costs the guest. A step up from optimised code takes long, and
 * keeps that core from code that is still in the baseline. */
static const double SPARE_CORE_FIRST_COST = 0.15, SPARE_CORE_LATER_COST = 0.35;
/* Code crawls until its first plan is compiled, and can move up later, so that plan and its imports
 * are chosen as if for colder code. */
static const double FIRST_PLAN_SHARE = 0.1, FIRST_IMPORTS_SHARE = 0.5;
/* Much of a small function's time is the call, which only optimising its callers removes. */
static const double SMALL_FUNCTION_GAIN = 0.5;
/* What a level adds beyond its plan: more callees imported, and more counts to go by. */
static const double GAIN_A_LEVEL = 0.03;
static const double CHEAPEST_COMPILE_MS = 1;
/* A loop this small that calls nothing goes straight to the top level, where it needs no way back.
 */
static const double SMALL_LOOP = 400, SMALL_LOOP_HOTNESS_MS = 400;
/* Within a level, code gets another plan only if it proves this much hotter than was thought. */
static const double MUCH_HOTTER = 4;

static const features *features_of(program *p, heat *h) {
  if (!h->features) {
    features found = features_of_function(program_body(p, &p->symbols[h->function]));
    h->features = g_memdup2(&found, sizeof found);
  }
  return h->features;
}

static policy_choice predict(engine *e, heat *h, const order *o) {
  return e->policy->choose(e->policy,
                           &(policy_query){features_of(e->program, h), o->level, o->hotness_ms,
                                           engine_function_name(e, h->function)});
}

order promotion_order(const heat_map *map, const heat *h, int loop, double hotness_ms) {
  order o = {h->function, loop, level_for_hotness(hotness_ms), .hotness_ms = hotness_ms,
             .hints = {.hotness_ms = hotness_ms}};
  o.replaceable =
      o.level < LEVEL_TOP || (loop != NO_LOOP && map->suspects &&
                              on_stack_affords_polling(map->engine->program, h->function, loop));
  memcpy(o.hints.sampled_callees, h->sampled_callees, sizeof h->sampled_callees);
  return o;
}

static void offer(GArray *queue, const order *o, double profit) {
  g_array_append_val(queue, ((promotion){*o, profit}));
}

static bool calls_within(const shape *s, int loop) {
  for (unsigned i = 0; i < s->call_count; i++)
    if (cfg_loop_contains(s->graph, loop, s->calls[i].block)) return true;
  return false;
}

/* A threshold takes the place of the weighing, but not of the choice of plan. */
static void leave_baseline(heat_map *map, heat *h, double future_ms, GArray *queue) {
  engine *e = map->engine;
  double weight = e->spare_core ? SPARE_CORE_FIRST_COST : 1, share = 1;
  int loop = NO_LOOP;
  bool fired = h->running && trigger_fires(&map->rule, &h->seen_at_move, &h->seen);
  bool hopeless = map->rule.threshold > 0 || future_ms < weight * CHEAPEST_COMPILE_MS;
  if ((hopeless && !fired) || !on_stack_choose(e, h, &loop, &share)) return;
  const shape *s = e->program->symbols[h->function].shape;
  double hotness_ms = future_ms / BASELINE_SLOWDOWN;
  bool final = loop != NO_LOOP && share * s->size < SMALL_LOOP && !calls_within(s, loop);
  order o = promotion_order(
      map, h, loop, final ? MAX(hotness_ms, SMALL_LOOP_HOTNESS_MS) : hotness_ms * FIRST_PLAN_SHARE);
  o.hints.hotness_ms = hotness_ms * FIRST_IMPORTS_SHARE;
  policy_choice choice = predict(e, h, &o);
  double gain = (1 - MIN(choice.slowdown / BASELINE_SLOWDOWN, 0.9)) *
                (heat_is_small(s) ? SMALL_FUNCTION_GAIN : 1);
  double cost_ms = weight * MAX(CHEAPEST_COMPILE_MS, choice.compile_ms * share);
  if (fired || future_ms * gain > cost_ms) offer(queue, &o, future_ms * gain / cost_ms);
}

/* On an idle core a dearer plan costs the guest less, which comes to the same as hotter code. */
static void move_up(heat_map *map, heat *h, int loop, double future_ms, GArray *queue) {
  engine *e = map->engine;
  double weight = e->spare_core ? SPARE_CORE_LATER_COST : 1, hotness_ms = future_ms / weight;
  const version *v = engine_version(e, h->function, loop);
  if (!v->code || v->failed) return;
  unsigned level = level_for_hotness(hotness_ms);
  if (level < v->code->level ||
      (level == v->code->level && hotness_ms < MUCH_HOTTER * v->code->hotness_ms))
    return;
  order o = promotion_order(map, h, loop, hotness_ms);
  policy_choice choice = predict(e, h, &o);
  double gain = MAX(0, 1 - choice.slowdown / v->code->slowdown) +
                GAIN_A_LEVEL * MAX(1, o.level - v->code->level);
  double profit = future_ms * gain / (weight * MAX(choice.compile_ms, v->code->compile_ms));
  if (profit > 1 && (o.level > v->code->level || choice.plan.modifier != v->code->modifier))
    offer(queue, &o, profit);
}

/* A nest of loops that calls nothing runs long if it runs at all, and slowest in the baseline. */
static bool looks_hot(engine *e, heat *h) {
  const function_state *state = &e->functions[h->function];
  const uint32_t *counters = the_channel()->functions[h->function].counters;
  if (h->loop_count < 2 || !counters || counters[COUNTER_CALLS] || state->whole.code ||
      state->whole.failed)
    return false;
  const uint16_t *value = features_of(e->program, h)->value;
  return value[FEATURE_NESTED_LOOPS] && value[FEATURE_LEAF] &&
         value[FEATURE_INSTRUCTIONS] < SMALL_LOOP;
}

/* With nothing else to do, a spare core starts on a function that is expected but not yet called.
 */
static void speculate(heat_map *map, GArray *queue) {
  for (; !queue->len && map->speculated < map->all->len; map->speculated++) {
    heat *h = map->all->pdata[map->speculated];
    order o = promotion_order(map, h, NO_LOOP, level_typical_hotness_ms(LEVEL_TOP));
    if (looks_hot(map->engine, h)) offer(queue, &o, 0);
  }
}

static int by_profit(const void *left, const void *right) {
  double a = ((const promotion *)left)->profit, b = ((const promotion *)right)->profit;
  return (a > b) - (a < b);
}

void promotions_find(heat_map *map, const standing *earlier, GArray *queue) {
  engine *e = map->engine;
  double age_ms = wall_ms() - e->started_ms, horizon_ms = age_ms + GRACE_MS;
  g_array_set_size(queue, 0);
  for (unsigned i = 0; i < map->all->len; i++) {
    heat *h = map->all->pdata[i];
    if (e->functions[h->function].pending) continue;
    unsigned before = queue->len;
    leave_baseline(map, h, MIN(h->baseline.rate, 1) * horizon_ms, queue);
    for (int loop = NO_LOOP; queue->len == before && loop < (int)h->loop_count; loop++) {
      double rate = h->optimised[1 + loop].rate;
      if (rate > 0)
        move_up(map, h, loop, MAX(rate * horizon_ms, earlier[h->function].hotness_ms), queue);
    }
  }
  if (e->spare_core && workers_idle(e->workers) && !e->keeper && !(map->rule.threshold > 0))
    speculate(map, queue);
  g_array_sort(queue, by_profit);
}
