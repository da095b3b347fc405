#include "train/estimate.h"

#include <glib.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* Logarithms of alternately 1 and -1 have a known spread, so the interval gives t away. */
static void matches_published_percentiles(void **state) {
  (void)state;
  static const struct {
    unsigned count;
    double t;
  } rows[] = {{2, 12.706}, {4, 3.182}, {6, 2.571}, {10, 2.262}, {30, 2.045}, {100, 1.984}};
  double values[100];
  for (unsigned i = 0; i < G_N_ELEMENTS(values); i++) values[i] = 5 * exp(i % 2 ? 1 : -1);
  for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
    estimate x = estimate_of(values, rows[i].count);
    assert_true(fabs(x.mean - 5) < 1e-9);
    assert_true(fabs(log(x.high / 5) * sqrt(rows[i].count - 1) - rows[i].t) < 0.001);
    assert_true(fabs(x.low * x.high - 25) < 1e-6);
  }
}

static void calls_pure_noise_a_difference_once_in_twenty(void **state) {
  (void)state;
  enum { TRIALS = 4000, RUNS = 5 };
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  unsigned differences = 0;
  for (unsigned trial = 0; trial < TRIALS; trial++) {
    double ratios[RUNS];
    for (unsigned i = 0; i < RUNS; i++)
      ratios[i] = exp(g_rand_double(random) - g_rand_double_range(random, 0, 1));
    differences += !estimate_is_within_noise(estimate_of(ratios, RUNS));
  }
  assert_in_range(differences, TRIALS * 35 / 1000, TRIALS * 70 / 1000);
}

static void claims_nothing_that_it_cannot_know(void **state) {
  (void)state;
  assert_true(isnan(estimate_of(NULL, 0).mean));
  assert_true(isnan(estimate_of((double[]){1, NAN}, 2).mean));
  assert_true(estimate_of((double[]){0, 3}, 2).high == 0);
  estimate single = estimate_of((double[]){2}, 1);
  assert_true(fabs(single.mean - 2) < 1e-9 && isnan(single.low));
  assert_true(estimate_is_within_noise(single));
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(matches_published_percentiles),
                                     cmocka_unit_test(calls_pure_noise_a_difference_once_in_twenty),
                                     cmocka_unit_test(claims_nothing_that_it_cannot_know)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
