#include "tests/support/train_synthetic.h"
#include "train/predict.h"
#include "train/select.h"
#include "train/train.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>
#include <math.h>
#include <string.h>

static model *trained_new(learner kind) {
  g_autoptr(archive) a = synthetic_archive_new((synthetic_shape){2, 50, SYNTHETIC_LISTED, 0, 0.01});
  train_options options = train_default_options();
  options.learner = kind;
  return train_model(a, &options, NULL);
}

static void round_trips(void **state) {
  (void)state;
  for (learner kind = 0; kind < LEARNER_COUNT; kind++) {
    g_autoptr(model) m = trained_new(kind);
    g_autoptr(GBytes) bytes = model_encode(m);
    g_autoptr(model) copy = model_decode(bytes, "m", NULL);
    assert_string_equal(copy->programs[1], "synthetic1");
    g_autoptr(GBytes) again = model_encode(copy);
    assert_true(g_bytes_equal(bytes, again));
  }
}

static void assert_refused_take(model *m) {
  g_autoptr(GBytes) bytes = model_encode(m);
  model_free(m);
  g_autoptr(GError) error = NULL;
  assert_null(model_decode(bytes, "my.model", &error));
  assert_non_null(strstr(error->message, "my.model: the model is corrupt"));
}

static void refuses_inconsistent_contents(void **state) {
  (void)state;
#define REFUSES(kind, damage)               \
  do {                                      \
    model *m = trained_new(kind);           \
    level_model *l = &m->levels[LEVEL_TOP]; \
    (void)l;                                \
    damage;                                 \
    assert_refused_take(m);                 \
  } while (0)
  REFUSES(LEARNER_COST, m->core.learner = LEARNER_COUNT);
  REFUSES(LEARNER_COST, m->core.tradeoff.balance = 0);
  REFUSES(LEARNER_COST, l->fixed.modifier = ~(modifier)0);
  REFUSES(LEARNER_COST, g_array_set_size(l->linears, 1));
  REFUSES(LEARNER_COST, g_array_index(l->linears, linear, 0).weight[3] = NAN);
  REFUSES(LEARNER_FOREST,
          g_array_index(m->forest.nodes, forest_node, 0) = ((forest_node){0, 0, 1}));
  REFUSES(LEARNER_FOREST, g_array_set_size(m->forest.leaves, 1));
  REFUSES(LEARNER_RULES, g_array_set_size(l->members, 0));
  REFUSES(LEARNER_RULES, g_array_index(l->filters, step_filter, 0).step = STEP_COUNT);
  REFUSES(LEARNER_RULES, g_array_index(l->filters, step_filter, 0).condition_count = 1000);
  REFUSES(LEARNER_RULES, g_array_index(l->conditions, condition, 0).feature = FEATURE_COUNT);
}

static void the_embedded_model_answers_extreme_functions(void **state) {
  (void)state;
  g_autoptr(policy) p = policy_select(&(policy_options){0}, NULL);
  features extremes[2] = {0};
  for (feature f = 0; f < FEATURE_COUNT; f++) extremes[1].value[f] = feature_limit(f);
  for (unsigned i = 0; i < 2 * LEVEL_TOP; i++) {
    unsigned level = LEVEL_WARM + i / 2;
    policy_choice c = p->choose(
        p, &(policy_query){&extremes[i % 2], level, level_typical_hotness_ms(level), NULL});
    assert_true(c.compile_ms > 0 && c.compile_ms < 1e6 && c.slowdown > 0.5 && c.slowdown < 10);
  }
}

static uint64_t identity_of(policy_options options) {
  g_autoptr(policy) p = policy_select(&options, NULL);
  return p->identity;
}

static void identity_covers_plan_and_balance(void **state) {
  (void)state;
  uint64_t learned = identity_of((policy_options){0});
  assert_int_equal(learned, identity_of((policy_options){.plan = "learned"}));
  assert_int_not_equal(learned, identity_of((policy_options){.plan = "fixed"}));
  assert_int_not_equal(learned, identity_of((policy_options){.plan = "O2"}));
  assert_int_not_equal(learned, identity_of((policy_options){.balance = 123}));
  assert_int_equal(identity_of((policy_options){.model_server = "pipes"}), 0);
}

static void selection_refuses_bad_options(void **state) {
  (void)state;
  const struct {
    policy_options options;
    const char *word;
  } cases[] = {{{.plan = "0xzz"}, "0xzz"},
               {{.plan = "O2", .model = "CMakeLists.txt"}, "CMakeLists.txt: not a jitune model"},
               {{.balance = -1}, "balance"},
               {{.plan = "fixed", .model_server = "pipes"}, "--model-server"}};
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(GError) error = NULL;
    assert_null(policy_select(&cases[i].options, &error));
    assert_non_null(strstr(error->message, cases[i].word));
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(round_trips),
                                     cmocka_unit_test(refuses_inconsistent_contents),
                                     cmocka_unit_test(the_embedded_model_answers_extreme_functions),
                                     cmocka_unit_test(identity_covers_plan_and_balance),
                                     cmocka_unit_test(selection_refuses_bad_options)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
