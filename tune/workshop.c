#include "tune/workshop.h"

#include "collect/round.h"
#include "runtime/clock.h"
#include "train/pins.h"

#include <math.h>
#include <string.h>

static_assert(ROUND_CANDIDATES - RIG_SLOTS >= 0, "a round must hold them");

/* Of the program's time: a function's own search needs the first, and its plan matters from the
 * second on. */
static const double OWN_SHARE = 0.04, LEAST_SHARE = 0.004;
static const double TURN_MS = 0.1;
enum { MOST_SUBJECTS = 64, MOST_KEPT = 4096 };

struct workshop {
  laboratory *lab;
  rig *rig;
  unsigned count; /* of the subjects that take part, which are the hottest */
  unsigned target_of[MOST_SUBJECTS];
  GHashTable *compiled; /* key_of() -> artifact, or NULL if it failed */
};

static subject *subject_at(const workshop *w, unsigned index) {
  return w->lab->subjects->pdata[index];
}

static void *key_of(unsigned index, const recipe *r) {
  return (void *)XXH3_64bits_withSeed(r, sizeof *r, index);
}

static void forget(void *code) {
  if (code) artifact_unref(code);
}

static uint64_t mixed(uint64_t hash, uint64_t next) {
  return XXH3_64bits_withSeed(&next, sizeof next, hash) | 1;
}

static unsigned target_named(rig *r, const char *name) {
  for (unsigned t = 0; t < r->count; t++)
    if (strcmp(r->targets[t].name, name) == 0) return t;
  g_strlcpy(r->targets[r->count].name, name, RIG_NAME_SIZE);
  return r->count++;
}

static void choose_targets(workshop *w, const char *const *named) {
  double total_ns = 1;
  for (unsigned i = 0; i < w->lab->subjects->len; i++)
    total_ns += (double)subject_at(w, i)->first_ns;
  w->rig->measure_ms = total_ns / 1e6 * (double)TIMING_SLOTS;
  for (; w->count < MIN(w->lab->subjects->len, MOST_SUBJECTS); w->count++) {
    const subject *s = subject_at(w, w->count);
    double share = (double)s->first_ns / total_ns;
    if (share < LEAST_SHARE) break;
    bool own = (share >= OWN_SHARE || g_strv_contains(named, s->name)) &&
               strlen(s->name) < RIG_NAME_SIZE && w->rig->count + 1 < RIG_TARGETS;
    w->target_of[w->count] = target_named(w->rig, own ? s->name : PIN_OTHERS);
    rig_target *t = &w->rig->targets[w->target_of[w->count]];
    t->share += share;
    t->compile_ms += s->reference.compile_ms;
    t->reference_code = mixed(t->reference_code, s->reference.hash);
  }
}

workshop *workshop_open(const job *j, const jit_rig_options *options, rig *r, GError **error) {
  plan o3;
  plan_parse("O3", &o3, NULL);
  laboratory_options how = {.horizon_ms = options->horizon_ms,
                            .interval_ms = TURN_MS,
                            .reference = &o3,
                            .profile = options->profile,
                            .compilers = r->compilers,
                            .patience = RIG_PATIENCE};
  laboratory *lab = laboratory_open(j, &how, error);
  if (!lab) return NULL;
  workshop *w = g_new(workshop, 1);
  *w = (workshop){lab, r, .compiled = g_hash_table_new_full(NULL, NULL, NULL, forget)};
  choose_targets(w, options->named);
  return w;
}

static void compile_missing(workshop *w) {
  if (g_hash_table_size(w->compiled) > MOST_KEPT) g_hash_table_remove_all(w->compiled);
  g_autoptr(GHashTable) ordered = g_hash_table_new(NULL, NULL); /* plan -> key */
  for (unsigned i = 0; i < w->count; i++) {
    const rig_target *t = &w->rig->targets[w->target_of[i]];
    for (const attempt *a = t->attempts; a < t->attempts + t->count; a++) {
      void *key = key_of(i, &a->recipe);
      if (g_hash_table_contains(w->compiled, key)) continue;
      g_hash_table_insert(w->compiled, key, NULL);
      g_auto(owned_plan) p = recipe_plan_new(&a->recipe);
      g_hash_table_insert(ordered, (void *)laboratory_order(w->lab, subject_at(w, i), &p), key);
    }
  }
  for (unsigned left = g_hash_table_size(ordered); left; left--) {
    g_auto(order_result) result = {0};
    workers_await(w->lab->engine->workers, &result);
    g_hash_table_insert(w->compiled, g_hash_table_lookup(ordered, result.order.plan),
                        g_steal_pointer(&result.code));
  }
}

static const artifact *code_of(const workshop *w, unsigned index, const attempt *a) {
  return g_hash_table_lookup(w->compiled, key_of(index, &a->recipe));
}

static uint64_t hash_of(const artifact *code) {
  return XXH3_64bits(g_bytes_get_data(code->object, NULL), g_bytes_get_size(code->object));
}

void workshop_compile(workshop *w) {
  compile_missing(w);
  for (unsigned i = 0; i < w->count; i++) {
    rig_target *t = &w->rig->targets[w->target_of[i]];
    for (attempt *a = t->attempts; a < t->attempts + t->count; a++) {
      const artifact *code = code_of(w, i, a);
      a->failed |= !code;
      if (!code) continue;
      a->code = mixed(a->code, hash_of(code));
      a->compile_ratio += code->compile_ms / t->compile_ms;
    }
  }
}

/* A function whose code is the reference's counts as just as fast. */
static void judge(const workshop *w, const experiments *all, unsigned target, unsigned slot) {
  attempt *a = &w->rig->targets[target].attempts[slot];
  double own_ns = 0, reference_ns = 0;
  for (unsigned i = 0; i < w->count && !a->failed; i++) {
    const record *r = &all[i].records[slot];
    if (w->target_of[i] != target) continue;
    a->failed |= r->outcome != OUTCOME_OK;
    bool same = hash_of(code_of(w, i, a)) == subject_at(w, i)->reference.hash;
    if (!same && !record_is_measured(r)) continue;
    double ns = (double)subject_at(w, i)->first_ns;
    own_ns += ns * (same ? 1 : record_slowdown(r));
    reference_ns += ns;
  }
  a->ratio = reference_ns > 0 ? own_ns / reference_ns : NAN;
}

bool workshop_measure(workshop *w, GError **error) {
  workshop_compile(w);
  uint32_t addresses[MOST_SUBJECTS][ROUND_CANDIDATES] = {0};
  for (unsigned i = 0; i < w->count; i++) {
    const rig_target *t = &w->rig->targets[w->target_of[i]];
    for (unsigned slot = 0; slot < t->count; slot++)
      if (!t->attempts[slot].failed)
        addresses[i][slot] = laboratory_link(w->lab, code_of(w, i, &t->attempts[slot])).address;
  }
  double start_ms = wall_ms();
  g_autofree experiments *all = g_new0(experiments, w->count + 1);
  if (!round_compare(w->lab, (const uint32_t (*)[ROUND_CANDIDATES])addresses, all, w->count, 1,
                     error))
    return false;
  w->rig->measure_ms = wall_ms() - start_ms;
  for (unsigned target = 0; target < w->rig->count; target++)
    for (unsigned slot = 0; slot < w->rig->targets[target].count; slot++)
      judge(w, all, target, slot);
  return true;
}
