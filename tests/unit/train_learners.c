#include "tests/support/train_synthetic.h"
#include "train/describe.h"
#include "train/predict.h"
#include "train/rank.h"
#include "train/ripper.h"
#include "train/validate.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>
#include <math.h>
#include <string.h>

static const synthetic_shape DENSE = {4, 60, SYNTHETIC_LISTED, 0, 0.05};
static const unsigned UNSEEN = 200;

static model *trained_new(const archive *a, learner kind) {
  train_options options = train_default_options();
  options.learner = kind;
  options.tradeoff.balance = 0.1;
  model *m = train_model(a, &options, NULL);
  assert_non_null(m);
  return m;
}

static policy_choice choose(const model *m, const features *vector, double hotness_ms,
                            double balance) {
  return model_choose(m, &(policy_query){vector, level_for_hotness(hotness_ms), hotness_ms, NULL},
                      balance);
}

static void add(archive *a, const char *function, record r) {
  r.program = archive_intern(a, "p");
  r.function = archive_intern(a, function);
  r.calls = r.reference_calls = 1000;
  r.reference_total_ns = 1000000;
  r.reference_compile_ns = 10000000;
  r.program_ns = 4000000;
  g_array_append_val(a->records, r);
}

static void pools_repeats_and_identical_code(void **state) {
  (void)state;
  g_autoptr(archive) a = archive_new();
  add(a, "f", (record){MODIFIER_O2, 7, .total_ns = 1100000, .compile_ns = 10000000});
  add(a, "f", (record){1, 7, .total_ns = 1300000, .compile_ns = 2000000});
  add(a, "f", (record){2, 8, .total_ns = 1200000, .compile_ns = 3000000});
  add(a, "f", (record){2, 8, .total_ns = 9000000, .compile_ns = 5000000});
  add(a, "f", (record){3, 8, .total_ns = 1400000, .compile_ns = 6000000});
  g_autoptr(corpus) c = corpus_new(a, &(corpus_filter){0}, NULL);
  const subject *s = corpus_subject(c, 0);
  assert_int_equal(s->trial_count, 4);
  assert_float_equal(s->share, 0.25, 1e-6);
  assert_float_equal(subject_trial(s, 1)->result.slowdown, 1, 1e-6);
  assert_float_equal(subject_trial(s, 2)->result.slowdown, 1.4, 1e-6);
  assert_float_equal(subject_trial(s, 2)->result.compile_ratio, 0.4, 1e-6);
  assert_float_equal(subject_trial(s, 3)->result.slowdown, 1.4, 1e-6);
}

static void ranks_by_run_time_plus_amortised_compile_time(void **state) {
  (void)state;
  g_autoptr(archive) a = archive_new();
  add(a, "f", (record){1, .total_ns = 1020000, .compile_ns = 1000000});
  add(a, "f", (record){2, .total_ns = 1500000, .compile_ns = 100000});
  g_autoptr(corpus) c = corpus_new(a, &(corpus_filter){0}, NULL);
  /* At the warm level modifier 1 costs 1020 + 10 ns, -O2 1000 + 100, and modifier 2 1500 + 1. */
  assert_int_equal(level_call_threshold(LEVEL_WARM, LOOPS_NONE), 100000);
  const struct {
    unsigned level;
    rank_options options;
    unsigned examples;
    modifier first;
  } cases[] = {{LEVEL_WARM, {.top = 1}, 1, 1},
               {LEVEL_TOP, {.top = 1}, 1, MODIFIER_O2},
               {LEVEL_WARM, {.top = 3}, 3, 1},
               {LEVEL_WARM, {.within = 5}, 1, 1},
               {LEVEL_WARM, {.within = 10}, 2, 1},
               {LEVEL_WARM, {.top = 2, .within = 90}, 2, 1},
               {LEVEL_WARM, {.top = 3, .trim = 2}, 1, MODIFIER_O2}};
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(data_set) d = data_set_new(c, cases[i].level, &cases[i].options);
    assert_int_equal(d->examples->len, cases[i].examples);
    unsigned first = g_array_index(d->examples, example, 0).class_index;
    assert_int_equal(g_array_index(d->classes, modifier, first), cases[i].first);
  }
}

static void gives_the_same_bytes_in_any_order(void **state) {
  (void)state;
  g_autoptr(archive) a = synthetic_archive_new((synthetic_shape){3, 20, SYNTHETIC_LISTED, 2, 0.05});
  for (learner kind = 0; kind < LEARNER_COUNT; kind++) {
    g_autoptr(model) before = trained_new(a, kind);
    for (unsigned i = 0; i < a->records->len / 2; i++) {
      record r = *archive_record(a, i);
      *archive_record(a, i) = *archive_record(a, a->records->len - 1 - i);
      *archive_record(a, a->records->len - 1 - i) = r;
    }
    g_autoptr(model) after = trained_new(a, kind);
    g_autoptr(GBytes) first = model_encode(before);
    g_autoptr(GBytes) second = model_encode(after);
    assert_true(g_bytes_equal(first, second));
  }
}

static void every_learner_predicts_and_shuns_failures(void **state) {
  (void)state;
  g_autoptr(archive) a = synthetic_archive_new(DENSE);
  for (learner kind = 0; kind < LEARNER_COUNT; kind++) {
    g_autoptr(model) m = trained_new(a, kind);
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    double compile_error = 0, run_error = 0;
    for (unsigned i = 0; i < UNSEEN; i++) {
      features vector = synthetic_features(random);
      policy_choice c = choose(m, &vector, 800, 0);
      assert_int_not_equal(c.plan.modifier, SYNTHETIC_CRASHING);
      compile_error += fabs(log(c.compile_ms / synthetic_compile_ms(&vector, c.plan.modifier)));
      run_error += fabs(log(c.slowdown / synthetic_slowdown(&vector, c.plan.modifier)));
    }
    assert_true(compile_error / UNSEEN < 0.2);
    assert_true(run_error / UNSEEN < 0.25);
  }
}

static void cost_follows_code_hotness_and_balance(void **state) {
  (void)state;
  g_autoptr(archive) a = synthetic_archive_new(DENSE);
  g_autoptr(model) m = trained_new(a, LEARNER_COST);
  g_autoptr(GRand) random = g_rand_new_with_seed(2);
  unsigned vectorised[2] = {0}, functions[2] = {0};
  double cold_ms = 0, hot_ms = 0, thrifty_ms = 0;
  for (unsigned i = 0; i < UNSEEN; i++) {
    features vector = synthetic_features(random);
    policy_choice hot = choose(m, &vector, 200, 0);
    functions[vector.value[FEATURE_STRAIGHT_LOOP]]++;
    vectorised[vector.value[FEATURE_STRAIGHT_LOOP]] +=
        modifier_keeps(hot.plan.modifier, STEP_VECTORIZE);
    hot_ms += hot.compile_ms;
    cold_ms += choose(m, &vector, 2, 0).compile_ms;
    thrifty_ms += choose(m, &vector, 200, 0.001).compile_ms;
  }
  assert_true(vectorised[0] < functions[0] / 3 && vectorised[1] > functions[1] * 2 / 3);
  assert_true(cold_ms < hot_ms / 2 && thrifty_ms < hot_ms / 2);
}

static void ripper_finds_planted_rules_despite_noise(void **state) {
  (void)state;
  enum { COUNT = 1500 };
  g_autoptr(GRand) random = g_rand_new_with_seed(3);
  g_autofree features *vectors = g_new(features, COUNT);
  labelled planted[COUNT], noise[COUNT];
  bool truth[COUNT];
  for (unsigned i = 0; i < COUNT; i++) {
    vectors[i] = synthetic_features(random);
    const uint16_t *x = vectors[i].value;
    truth[i] = (x[FEATURE_LEAF] && x[FEATURE_LOAD] < 8) || x[FEATURE_MUL] >= 24;
    planted[i] = (labelled){&vectors[i], 1, truth[i] != (g_rand_double(random) < 0.05)};
    noise[i] = (labelled){&vectors[i], 1, g_rand_double(random) < 0.3};
  }
  g_autoptr(GArray) rules = g_array_new(FALSE, FALSE, sizeof(condition));
  assert_false(ripper_induce(noise, COUNT, 1, rules));
  assert_int_equal(rules->len, 0);
  assert_false(ripper_induce(planted, COUNT, 1, rules));
  assert_int_equal(rules->len, 3);
  for (unsigned i = 0; i < COUNT; i++)
    assert_int_equal(rules_match((condition *)rules->data, rules->len, &vectors[i]) != NULL,
                     truth[i]);
}

static void explanations_name_what_decided(void **state) {
  (void)state;
  g_autoptr(archive) a = synthetic_archive_new(DENSE);
  g_autoptr(GRand) random = g_rand_new_with_seed(2);
  features vector = synthetic_features(random);
  vector.value[FEATURE_HAS_LOOPS] = vector.value[FEATURE_STRAIGHT_LOOP] = 0;
  const char *expected[] = {[LEARNER_COST] = "ahead of the next by",
                            [LEARNER_FOREST] = "ahead of the next by",
                            [LEARNER_SVM] = "score",
                            [LEARNER_RULES] = "drop codegen: has_loops < 1"};
  for (learner kind = 0; kind < LEARNER_COUNT; kind++) {
    g_autoptr(model) m = trained_new(a, kind);
    policy_query query = {&vector, LEVEL_TOP, 800, NULL};
    g_autofree char *text = model_explanation_new(m, &query, 0);
    g_autofree char *winner =
        g_strdup_printf("  * " MODIFIER_FORMAT, model_choose(m, &query, 0).plan.modifier);
    assert_true(g_str_has_prefix(text, winner));
    assert_non_null(strstr(text, expected[kind]));
  }
}

static void validation_orders_the_choosers(void **state) {
  (void)state;
  g_autoptr(archive) a = synthetic_archive_new(DENSE);
  train_options options = train_default_options();
  options.tradeoff.balance = 0.1;
  g_autoptr(validation) v =
      validation_new(a, &options, 1 << LEARNER_COST | 1 << LEARNER_RULES, NULL, NULL);
  score o2 = validation_score(v, CONTROL_O2, CURVE_MIDDLE);
  assert_true(o2.speedup.mean == 1 && o2.run_time.mean == 1);
  assert_true(validation_score(v, CONTROL_OPTIMUM, CURVE_MIDDLE).cost.mean == 1);
  score learned;
  estimate lead;
  assert_true(validation_score_within(v, CONTROL_COUNT + LEARNER_COST, 1.05, &learned, &lead));
  assert_float_equal(learned.run_time.mean, 1.05, 1e-6);
  assert_true(lead.mean > 1.1);
  const step_study *study = &v->studies[STEP_CODEGEN][LEVEL_TOP];
  assert_true(study->benefit_kept > 0.9 * study->benefit && study->cost_paid < 0.85 * study->cost);
}

/* Only the first program suffers from lean plans, so only a leak could warn its model. */
static void validation_never_trains_on_the_program_it_scores(void **state) {
  (void)state;
  g_autoptr(archive) a = synthetic_archive_new(DENSE);
  for (unsigned i = 0; i < a->records->len; i++) {
    record *r = archive_record(a, i);
    r->total_ns = r->reference_total_ns * (r->program == 0 && r->modifier != MODIFIER_O2 ? 4 : 1);
  }
  train_options options = train_default_options();
  options.tradeoff.balance = 10;
  g_autoptr(validation) v = validation_new(a, &options, 1 << LEARNER_COST, NULL, NULL);
  assert_true(v->scores[0][CONTROL_COUNT + LEARNER_COST][CURVE_MIDDLE].run_time > 3);
  assert_true(v->scores[0][CONTROL_SINGLE][CURVE_MIDDLE].run_time > 3);
  assert_true(v->scores[1][CONTROL_SINGLE][CURVE_MIDDLE].speedup == 1);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(pools_repeats_and_identical_code),
      cmocka_unit_test(ranks_by_run_time_plus_amortised_compile_time),
      cmocka_unit_test(gives_the_same_bytes_in_any_order),
      cmocka_unit_test(every_learner_predicts_and_shuns_failures),
      cmocka_unit_test(cost_follows_code_hotness_and_balance),
      cmocka_unit_test(ripper_finds_planted_rules_despite_noise),
      cmocka_unit_test(explanations_name_what_decided),
      cmocka_unit_test(validation_orders_the_choosers),
      cmocka_unit_test(validation_never_trains_on_the_program_it_scores)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
