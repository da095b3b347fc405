#include "core/level.h"
#include "runtime/clock.h"
#include "runtime/extract/facts.h"
#include "runtime/tier/ahead.h"
#include "runtime/tier/code_cache.h"
#include "runtime/tier/on_stack.h"
#include "runtime/tier/phases.h"
#include "runtime/tier/promotions.h"
#include "runtime/tier/tierings.h"

#include <math.h>

/* Looking at the counters: often at first, less as the run ages, and never for long. */
static const double SHORTEST_PAUSE_MS = 0.5, LONGEST_PAUSE_MS = 20, PAUSE_SHARE_OF_AGE = 0.02,
                    PAUSE_OVER_LOOK = 20;
static const double FACTS_FROM_MS = 30, FACTS_SHARE = 0.3;
/* A run that is killed keeps what it had compiled by the last save. */
static const double FIRST_SAVE_MS = 2000;

typedef struct {
  tiering base;
  const char *cache_folder;
  code_cache *cache; /* opened on the first call, in the compiler's process */
  ahead *ahead;
  facts_scan *facts;
  heat_map *heat;
  phases *phases; /* NULL if they are ignored */
  standing *earlier;
  GArray *queue; /* of promotion */
  double next_look_ms, next_save_ms, facts_ms;
} adaptive;

static bool is_not_cached(void *self, uint32_t function) {
  const adaptive *a = self;
  return !a->cache || !code_cache_has(a->cache, function);
}

static void entry_needed(tiering *self, engine *e, uint32_t function) {
  adaptive *a = (adaptive *)self;
  if (a->cache_folder && !a->cache) a->cache = code_cache_open(e, a->cache_folder, a->earlier);
  if (a->cache && code_cache_install(a->cache, function)) return;
  ahead_answer(a->ahead, function);
}

static void start_promotions(adaptive *a, engine *e) {
  while (a->queue->len && workers_have_room(e->workers)) {
    const order *o = &g_array_index(a->queue, promotion, a->queue->len - 1).order;
    if (engine_expects_room(e, o->function)) engine_order(e, o);
    g_array_set_size(a->queue, a->queue->len - 1);
  }
}

static void compiled(tiering *self, engine *e, const order_result *result) {
  adaptive *a = (adaptive *)self;
  const order *o = &result->order;
  const version *v = engine_version(e, o->function, o->loop);
  bool from_baseline = !v->code;
  engine_accept_and_enter(e, result);
  heat *h = a->heat->by_function[o->function];
  if (!h || !v->code || v->code != result->code) return;
  if (from_baseline) heat_move(a->heat, h, o->loop);
  on_stack_forget(e, h);
}

static standing *standings_new(const adaptive *a, const engine *e) {
  standing *standings = g_memdup2(a->earlier, e->program->function_count * sizeof *standings);
  for (unsigned i = 0; i < a->heat->all->len; i++) {
    const heat *h = a->heat->all->pdata[i];
    const function_state *state = &e->functions[h->function];
    standing *s = &standings[h->function];
    s->hotness_ms = MAX(s->hotness_ms, h->hotness_ms);
    bool qualified = state->whole.code || state->pending || engine_has_loop_code(e, h->function);
    if (qualified && s->hotness_ms > 0) s->level = level_for_hotness(s->hotness_ms);
  }
  for (unsigned i = 0; i < a->queue->len; i++) {
    standing *s = &standings[g_array_index(a->queue, promotion, i).order.function];
    s->level = level_for_hotness(s->hotness_ms);
  }
  return standings;
}

static void look(adaptive *a, engine *e) {
  double start_ms = wall_ms();
  heat_map_update(a->heat);
  promotions_find(a->heat, a->earlier, a->queue);
  double now_ms = wall_ms(), age_ms = now_ms - e->started_ms;
  double pause_ms = CLAMP(age_ms * PAUSE_SHARE_OF_AGE, SHORTEST_PAUSE_MS, LONGEST_PAUSE_MS);
  a->next_look_ms = now_ms + MAX(pause_ms, MIN((now_ms - start_ms) * PAUSE_OVER_LOOK, age_ms / 4));
  if (!a->cache || age_ms < a->next_save_ms) return;
  g_autofree standing *standings = standings_new(a, e);
  code_cache_save(a->cache, standings);
  a->next_save_ms = 2 * age_ms;
}

/* Reading the whole program pays only in a long run, and may take a share of its time. */
static bool seek_facts(adaptive *a, const engine *e) {
  double start_ms = wall_ms(), share = e->spare_core ? FACTS_SHARE : FACTS_SHARE / 10;
  if (a->facts_ms > share * (start_ms - e->started_ms - FACTS_FROM_MS) ||
      !facts_scan_step(a->facts))
    return false;
  a->facts_ms += wall_ms() - start_ms;
  return true;
}

static double idle(tiering *self, engine *e) {
  adaptive *a = (adaptive *)self;
  double phases_wait_ms = a->phases ? phases_tend(a->phases) : INFINITY;
  if (a->phases && phases_are_counting(a->phases)) return phases_wait_ms;
  /* A finished order rings the bell, but samples must be read before their buffer fills. */
  double due_ms = a->next_look_ms + (workers_have_room(e->workers) ? 0 : 10 * LONGEST_PAUSE_MS);
  if (wall_ms() >= due_ms) look(a, e);
  start_promotions(a, e);
  if (e->spare_core && a->cache && code_cache_install_next(a->cache)) return 0;
  if (workers_have_room(e->workers) && (ahead_compile(a->ahead) || seek_facts(a, e))) return 0;
  return MIN(phases_wait_ms,
             workers_have_room(e->workers) ? a->next_look_ms - wall_ms() : 10 * LONGEST_PAUSE_MS);
}

static GVariant *finish(tiering *self, engine *e, bool profile_wanted) {
  adaptive *a = (adaptive *)self;
  if (a->phases) phases_stop(a->phases);
  if (profile_wanted) look(a, e);
  g_autofree standing *standings = standings_new(a, e);
  if (a->cache) code_cache_save(a->cache, standings);
  return profile_wanted ? profiles_capture(e, standings) : NULL;
}

tiering *tiering_adaptive_new(heat_map *map, const char *cache_folder) {
  engine *e = map->engine;
  adaptive *a = g_new(adaptive, 1);
  *a = (adaptive){
      .base = {.entry_needed = entry_needed, .compiled = compiled, .idle = idle, .finish = finish},
      .cache_folder = cache_folder,
      .heat = map,
      .phases = map->suspects ? phases_new(map) : NULL,
      .ahead = ahead_new(e, true, is_not_cached, a),
      .facts = facts_scan_new(e->program),
      .earlier = g_new0(standing, e->program->function_count),
      .queue = g_array_new(FALSE, FALSE, sizeof(promotion)),
      .next_save_ms = FIRST_SAVE_MS};
  return &a->base;
}
