#include "core/file.h"
#include "core/sealed.h"
#include "train/export.h"
#include "train/predict.h"

#include <setjmp.h>
#include <stdarg.h>

#undef fail
#include <cmocka.h>
#include <string.h>

#define VERSION_1 "tests/fixtures/version1.model"

static const plan ORDERED = {"function(sroa,gvn)", MODIFIER_O2, 3, "-unroll-count=2",
                             "-x86-early-ifcvt"};
static const modifier LEAN = STEP_BIT(STEP_SROA_1);

static plan chosen(const model *m, const char *function, double hotness_ms) {
  features vector = {.value[FEATURE_INSTRUCTIONS] = 500};
  policy_query query = {&vector, level_for_hotness(hotness_ms), hotness_ms, function};
  return model_choose(m, &query, 0).plan;
}

static model *reloaded_take(model *m, GError **error) {
  g_autoptr(GBytes) bytes = model_encode(m);
  model_free(m);
  return model_decode(bytes, "my.model", error);
}

/* The file was written by jitune 0.1.0. */
static void version_1_opens_whole(void **state) {
  (void)state;
  g_autoptr(GBytes) bytes = file_read(VERSION_1, NULL);
  assert_int_equal(sealed_version(bytes), 1);
  g_autoptr(model) m = model_decode(bytes, VERSION_1, NULL);
  assert_int_equal(m->core.learner, LEARNER_RULES);
  g_autoptr(GBytes) again = model_encode(m);
  assert_true(g_bytes_equal(bytes, again));
}

static void a_pin_serves_only_its_function(void **state) {
  (void)state;
  model *first = model_load(VERSION_1, NULL);
  modifier predicted = chosen(first, "other", 100).modifier;
  pins_add(&first->pins, &(pin){"two", plan_from_modifier(LEAN), 0.2, 1.5});
  pins_add(&first->pins, &(pin){"caf\xe9", ORDERED, 1, 0.9});
  pins_add(&first->pins, &(pin){"two", plan_from_modifier(MODIFIER_O2), 1, 1});
  g_autoptr(model) m = reloaded_take(first, NULL);
  plan p = chosen(m, "caf\xe9", 100);
  assert_int_equal(plan_identity(&p), plan_identity(&ORDERED));
  assert_int_equal(chosen(m, "two", 0.001).modifier, LEAN);
  assert_int_equal(chosen(m, "two", 1e6).modifier, MODIFIER_O2);
  assert_null(chosen(m, "two", 1e6).passes);
  assert_int_equal(chosen(m, "other", 100).modifier, predicted);
  assert_int_equal(chosen(m, NULL, 100).modifier, predicted);

  pins_set_level(&m->pins, PIN_OTHERS, "O3");
  assert_string_equal(chosen(m, "other", 100).passes, "default<O3>");
  assert_string_equal(export_best(m, LEVEL_BASELINE).plan.passes, "default<O3>");
  assert_int_equal(chosen(m, "two", 0.001).modifier, LEAN);
}

static void refuses_pins_that_no_search_makes(void **state) {
  (void)state;
  const pin bad[] = {{"f", {.passes = "gvn'; rm x; '"}, 1, 1},
                     {"f", {.backend_options = "-info-output-file=/x"}, 1, 1},
                     {"f", {.codegen_level = 4}, 1, 1},
                     {"f", {.modifier = ~(modifier)0}, 1, 1},
                     {"f", ORDERED, 1, 0}};
  for (size_t i = 0; i < G_N_ELEMENTS(bad); i++) {
    model *m = model_load(VERSION_1, NULL);
    pins_add(&m->pins, &bad[i]);
    g_autoptr(GError) error = NULL;
    assert_null(reloaded_take(m, &error));
    assert_non_null(strstr(error->message, "my.model: the model is corrupt"));
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(version_1_opens_whole),
                                     cmocka_unit_test(a_pin_serves_only_its_function),
                                     cmocka_unit_test(refuses_pins_that_no_search_makes)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
