#include "runtime/limit/code_limit.h"

#include "runtime/clock.h"
#include "runtime/limit/holdings.h"

/* Samples are few and compiling takes long, so an interval grows with the run. */
static const double LONGEST_INTERVAL_MS = 200, INTERVAL_SHARE_OF_AGE = 0.05;
/* A sweep stops the guest, and may have to read all its memory. */
static const double SWEEPS_SHARE_OF_AGE = 0.05, SWEEPS_ALLOWANCE_MS = 100;
static const double SWEEP_VALID_MS = 20;
enum { SPARE_ROOM_PARTS = 4 };
static const double BYTES_AN_INSTRUCTION = 3;

typedef struct {
  keeper base;
  engine *engine;
  size_t limit;
  eviction *policy;
  bool watches_stacks;
  const heat_map *measured;
  census *census;
  holdings *holdings;
  double *hotness_seen_ms;
  uint32_t *last_sizes; /* of each function's latest optimised code */
  double observed_ms, swept_ms, sweeping_ms;
  bool sweep_succeeded;
} code_limit;

static void note_on_stack(void *activities, uintptr_t address) {
  const code_range *range = space_range(address);
  if (range) g_array_append_val((GArray *)activities, ((activity){range->function, true, 0}));
}

/* A trace runs in baseline code, so a ms of hotness is several of the trace. */
static void observe(code_limit *l) {
  g_autoptr(GArray) activities = g_array_new(FALSE, FALSE, sizeof(activity));
  double total_ms = 0;
  for (unsigned i = 0; i < l->measured->all->len; i++) {
    const heat *h = l->measured->all->pdata[i];
    activity a = {h->function, false, h->hotness_ms - l->hotness_seen_ms[h->function]};
    l->hotness_seen_ms[h->function] = h->hotness_ms;
    total_ms += a.amount;
    if (a.amount > 0) g_array_append_val(activities, a);
  }
  if (l->watches_stacks) census_take(l->census, false, note_on_stack, activities);
  l->policy->observe(l->policy, activities, total_ms * BASELINE_SLOWDOWN / TRACE_INTERVAL_MS);
}

static void tend(keeper *self) {
  code_limit *l = (code_limit *)self;
  census_tidy(l->census);
  double now_ms = wall_ms(),
         interval_ms = CLAMP((now_ms - l->engine->started_ms) * INTERVAL_SHARE_OF_AGE,
                             TRACE_INTERVAL_MS, LONGEST_INTERVAL_MS);
  if (now_ms - l->observed_ms < interval_ms) return;
  l->observed_ms = now_ms;
  observe(l);
}

static bool sweep(code_limit *l) {
  double start_ms = wall_ms();
  l->sweep_succeeded = holdings_sweep(l->holdings);
  l->swept_ms = wall_ms();
  l->sweeping_ms += l->swept_ms - start_ms;
  l->engine->code_bytes = holdings_size(l->holdings);
  return l->sweep_succeeded;
}

static double share_of_allowance_used(const code_limit *l) {
  return l->sweeping_ms /
         (SWEEPS_ALLOWANCE_MS + SWEEPS_SHARE_OF_AGE * (wall_ms() - l->engine->started_ms));
}

/* Evicting is pointless unless a sweep can then free the code. */
static bool knows_what_is_in_use(code_limit *l) {
  if (share_of_allowance_used(l) > 1) return false;
  return wall_ms() - l->swept_ms < SWEEP_VALID_MS ? l->sweep_succeeded : sweep(l);
}

static size_t shortfall(const code_limit *l, size_t size) {
  size_t wanted = holdings_size(l->holdings) + size;
  return wanted > l->limit ? wanted - l->limit : 0;
}

/* The functions whose eviction would free something. */
static GArray *residents_new(const code_limit *l, uint32_t newcomer) {
  GArray *residents = g_array_new(FALSE, FALSE, sizeof(resident));
  g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
  const GPtrArray *all = holdings_all(l->holdings);
  for (unsigned i = 0; i < all->len; i++) {
    const holding *held = all->pdata[i];
    const function_state *state = &l->engine->functions[held->function];
    if (held->in_use || held->function == newcomer || state->pending || state->needs_optimiser ||
        holdings_is_retired(l->holdings, held))
      continue;
    void *key = GUINT_TO_POINTER(held->function);
    unsigned place = GPOINTER_TO_UINT(g_hash_table_lookup(places, key));
    if (!place) {
      g_array_append_val(
          residents,
          ((resident){held->function, 0, l->policy->worth(l->policy, held->function, true)}));
      g_hash_table_insert(places, key, GUINT_TO_POINTER(place = residents->len));
    }
    g_array_index(residents, resident, place - 1).size += held->size;
  }
  return residents;
}

/* The functions to evict for code of that size, or NULL if there is no room for it. */
static GArray *victims_new(code_limit *l, uint32_t function, size_t size) {
  if (size > l->limit || (shortfall(l, size) && !knows_what_is_in_use(l))) return NULL;
  g_autoptr(GArray) victims = residents_new(l, function);
  return eviction_make_room(victims, shortfall(l, size),
                            l->policy->worth(l->policy, function, false))
             ? g_steal_pointer(&victims)
             : NULL;
}

static bool expects_room(keeper *self, uint32_t function) {
  code_limit *l = (code_limit *)self;
  program *p = l->engine->program;
  size_t size = l->last_sizes[function];
  if (!size)
    size = MIN(l->limit, (size_t)(shape_of(p, &p->symbols[function])->size * BYTES_AN_INSTRUCTION));
  g_autoptr(GArray) victims = shortfall(l, size) ? victims_new(l, function, size) : NULL;
  return victims || !shortfall(l, size);
}

static bool make_room(code_limit *l, uint32_t function, size_t size) {
  /* When sweeps get dear, each frees more than is needed just now. */
  GArray *chosen = share_of_allowance_used(l) > 0.5
                       ? victims_new(l, function, size + l->limit / SPARE_ROOM_PARTS)
                       : NULL;
  g_autoptr(GArray) victims = chosen ? chosen : victims_new(l, function, size);
  if (!victims) return false;
  for (unsigned i = 0; i < victims->len; i++)
    engine_evict(l->engine, g_array_index(victims, resident, i).function);
  if (victims->len) sweep(l);
  return !shortfall(l, size);
}

static bool admit(keeper *self, const artifact *code) {
  code_limit *l = (code_limit *)self;
  size_t size = artifact_size(code);
  l->last_sizes[code->function] = (uint32_t)size;
  /* Cached code has not shown yet that this run needs it. */
  bool admitted = !shortfall(l, size) || (!code->cached && make_room(l, code->function, size));
  if (admitted && l->policy->admitted) l->policy->admitted(l->policy, code->function);
  return admitted;
}

static const code_object *link_code(keeper *self, const artifact *code, GArray *calls,
                                    GError **error) {
  return holdings_link(((code_limit *)self)->holdings, code, calls, error);
}

void code_limit_start(engine *e, size_t limit_bytes, eviction_kind kind, const trace *recorded,
                      const heat_map *measured) {
  uint32_t count = e->program->function_count;
  census *c = census_new(e);
  code_limit *l = g_new(code_limit, 1);
  *l = (code_limit){.base = {expects_room, admit, link_code, tend},
                    .engine = e,
                    .limit = limit_bytes,
                    .policy = eviction_new(kind, count, recorded),
                    .watches_stacks = kind == EVICTION_STACK_SCAN,
                    .measured = measured,
                    .census = c,
                    .holdings = holdings_new(e, c),
                    .hotness_seen_ms = g_new0(double, count),
                    .last_sizes = g_new0(uint32_t, count)};
  e->keeper = &l->base;
}
