#include "tests/support/train_synthetic.h"

#include "core/level.h"

#include <math.h>

static const modifier listed[SYNTHETIC_LISTED] = {MODIFIER_O2,
                                                  MODIFIER_O2 & ~STEP_BIT(STEP_SCHEDULER),
                                                  MODIFIER_O2 & ~MODIFIER_BACK_END,
                                                  SYNTHETIC_LEAN,
                                                  SYNTHETIC_LEAN & ~STEP_BIT(STEP_SCHEDULER),
                                                  SYNTHETIC_LEAN & ~MODIFIER_BACK_END,
                                                  SYNTHETIC_LEAN_VECTOR,
                                                  SYNTHETIC_LEAN_VECTOR & ~STEP_BIT(STEP_SCHEDULER),
                                                  MODIFIER_BASELINE,
                                                  SYNTHETIC_CRASHING};

features synthetic_features(GRand *random) {
  features vector = {0};
  double size = exp(g_rand_double_range(random, 3, 7.5));
  for (feature f = 0; f < FEATURE_COUNT; f++)
    features_add(&vector, f,
                 feature_kind_of(f) == KIND_FLAG ? g_rand_double(random) < 0.2
                                                 : (unsigned)(size * g_rand_double(random) / 20));
  vector.value[FEATURE_INSTRUCTIONS] = (uint16_t)size;
  vector.value[FEATURE_HAS_LOOPS] = g_rand_double(random) < 0.7;
  vector.value[FEATURE_STRAIGHT_LOOP] = vector.value[FEATURE_HAS_LOOPS] && g_rand_boolean(random);
  return vector;
}

double synthetic_slowdown(const features *vector, modifier m) {
  bool codegen = modifier_keeps(m, STEP_CODEGEN);
  double slowdown = m == MODIFIER_BASELINE ? 2 : 1;
  if (vector->value[FEATURE_STRAIGHT_LOOP] && !modifier_keeps(m, STEP_VECTORIZE)) slowdown *= 1.5;
  if (vector->value[FEATURE_HAS_LOOPS] && !codegen) slowdown *= 1.8;
  if (vector->value[FEATURE_FLOAT_MUL] >= 16 && codegen && !modifier_keeps(m, STEP_SCHEDULER))
    slowdown *= 1.15;
  return slowdown;
}

double synthetic_compile_ms(const features *vector, modifier m) {
  double work = 3 + __builtin_popcountll(m & ~MODIFIER_BACK_END);
  if (modifier_keeps(m, STEP_VECTORIZE)) work += 20;
  if (modifier_keeps(m, STEP_CODEGEN)) work += modifier_keeps(m, STEP_SCHEDULER) ? 20 : 12;
  return work * (0.02 + 0.0004 * vector->value[FEATURE_INSTRUCTIONS]);
}

static uint64_t timed(GRand *random, double ns, double noise) {
  return (uint64_t)(ns * (1 + noise * g_rand_double_range(random, -1, 1)));
}

/* Each random modifier serves 50 functions, as in a sweep. */
static modifier random_modifier(unsigned function, unsigned index) {
  g_autoptr(GRand) random = g_rand_new_with_seed(function / 50 * 1000 + index);
  modifier m = MODIFIER_O2;
  for (step s = 0; s < STEP_COUNT; s++)
    if (g_rand_double(random) < 0.3) m &= ~STEP_BIT(s);
  return m;
}

static void add_function(archive *a, const synthetic_shape *shape, record r, unsigned ordinal,
                         GRand *random) {
  r.features = synthetic_features(random);
  r.calls = r.reference_calls = 100000;
  r.reference_compile_ns = (uint64_t)(1e6 * synthetic_compile_ms(&r.features, MODIFIER_O2));
  r.level = (uint8_t)level_for_hotness((double)r.reference_total_ns / 1e6);
  for (unsigned i = 0; i < shape->listed + shape->random; i++) {
    bool is_listed = i < shape->listed;
    r.modifier = is_listed ? listed[i] : random_modifier(ordinal, i);
    r.code_hash = r.modifier + 1;
    r.search = is_listed ? SEARCH_LIST : SEARCH_RANDOM;
    r.outcome = !ordinal && r.modifier == SYNTHETIC_CRASHING ? OUTCOME_PROGRAM_CRASHED : OUTCOME_OK;
    r.total_ns =
        timed(random, (double)r.reference_total_ns * synthetic_slowdown(&r.features, r.modifier),
              shape->noise);
    r.fastest_ns = r.slowest_ns = r.total_ns / r.calls;
    r.compile_ns = timed(random, 1e6 * synthetic_compile_ms(&r.features, r.modifier), shape->noise);
    g_array_append_val(a->records, r);
  }
}

void synthetic_fill(archive *a, synthetic_shape shape) {
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (unsigned p = 0; p < shape.programs; p++) {
    g_autofree char *program = g_strdup_printf("synthetic%u", p);
    for (unsigned f = 0; f < shape.functions; f++) {
      g_autofree char *function = g_strdup_printf("f%u", f);
      record r = {.program = archive_intern(a, program),
                  .function = archive_intern(a, function),
                  .program_ns = 5000000000};
      r.reference_total_ns =
          (uint64_t)((double)r.program_ns / (f + 1) / (1 + log(shape.functions)));
      add_function(a, &shape, r, p * shape.functions + f, random);
    }
  }
}

archive *synthetic_archive_new(synthetic_shape shape) {
  archive *a = archive_new();
  synthetic_fill(a, shape);
  return a;
}
