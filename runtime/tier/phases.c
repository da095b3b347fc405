#include "runtime/tier/phases.h"

#include "runtime/clock.h"
#include "runtime/tier/burst.h"
#include "runtime/tier/promotions.h"

#include <math.h>

/* What a fitting profile is taken to save, and what compiling on a spare core costs the guest. */
static const double GAIN = 0.1, SPARE_CORE_COST = 0.35;
/* A burst costs the guest about this long. They may take this share of the run. */
static const double BURST_COST_MS = 2, BURSTS_SHARE = 0.008;
static const double BURSTS_IN_HAND = 4;
/* Replaced code is freed only under a code limit. */
enum { MOST_REPLACED_BYTES = 32 << 20 };

struct phases {
  heat_map *map;
  burst *burst;

  double next_burst_ms; /* lags behind the clock when there is time in hand */
  size_t replaced_bytes;
};

phases *phases_new(heat_map *map) {
  phases *p = g_new0(phases, 1);
  p->map = map;
  p->next_burst_ms = map->engine->started_ms;
  return p;
}

bool phases_are_counting(const phases *p) { return p->burst && burst_is_counting(p->burst); }

/* A phase is expected to last as long as the one before it did. */
static bool pays(engine *e, const heat *h, int loop) {
  const artifact *code = engine_version(e, h->function, loop)->code;
  double saving_ms = GAIN * h->optimised[1 + loop].rate * (wall_ms() - h->phase_since_ms);
  return code && saving_ms > code->compile_ms * (e->spare_core ? SPARE_CORE_COST : 1);
}

static void reoptimise(phases *p, heat *h) {
  engine *e = p->map->engine;
  for (int loop = NO_LOOP; loop < (int)h->loop_count; loop++) {
    if (!pays(e, h, loop) || !engine_expects_room(e, h->function)) continue;
    const artifact *old = engine_version(e, h->function, loop)->code;
    order o = promotion_order(p->map, h, loop, old->hotness_ms);
    o.hints.hotness_ms = MAX(old->hotness_ms, h->hotness_ms);
    o.new_phase = true;
    engine_order(e, &o);
    if (!e->keeper) p->replaced_bytes += artifact_size(old);
  }
  h->phase_since_ms = wall_ms();
}

void phases_stop(phases *p) {
  if (p->burst) g_array_unref(burst_end(g_steal_pointer(&p->burst)));
}

static void conclude(phases *p) {
  g_autoptr(GArray) changed = burst_end(g_steal_pointer(&p->burst));
  for (unsigned i = 0; i < changed->len; i++)
    reoptimise(p, p->map->by_function[g_array_index(changed, uint32_t, i)]);
  double pause_ms = BURST_COST_MS / BURSTS_SHARE;
  p->next_burst_ms = MAX(p->next_burst_ms, wall_ms() - BURSTS_IN_HAND * pause_ms) + pause_ms;
}

static bool is_worth_a_burst(engine *e, const heat *h) {
  for (int loop = NO_LOOP; loop < (int)h->loop_count; loop++)
    if (pays(e, h, loop)) return true;
  return false;
}

static void start_burst(phases *p) {
  engine *e = p->map->engine;
  GPtrArray *suspects = p->map->suspects;
  while (!p->burst && suspects->len) {
    heat *h = g_ptr_array_remove_index(suspects, 0);
    if (!is_worth_a_burst(e, h)) continue;
    p->burst = burst_new(p->map, h->function);
    h->from_cache = false;
  }
}

double phases_tend(phases *p) {
  if (!p->burst && p->map->suspects->len && workers_idle(p->map->engine->workers) &&
      wall_ms() >= p->next_burst_ms && p->replaced_bytes < MOST_REPLACED_BYTES)
    start_burst(p);
  double wait_ms = p->burst ? burst_advance(p->burst) : INFINITY;
  if (wait_ms > 0) return wait_ms;
  conclude(p);
  return INFINITY;
}
