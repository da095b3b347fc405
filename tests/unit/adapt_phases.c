#include "adapt/phase_watch.h"
#include "adapt/similarity.h"

#include <glib.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { MOST = 16, TRIALS = 500 };
static const double IGNORED = 100;

static size_t fill(GRand *dice, double *first, double *second) {
  size_t count = (size_t)g_rand_int_range(dice, 1, MOST + 1);
  double scale = pow(10, g_rand_int_range(dice, 0, 7));
  for (size_t i = 0; i < count; i++) {
    first[i] = floor(g_rand_double(dice) * scale);
    second[i] = floor(g_rand_double(dice) * scale);
  }
  return count;
}

static void is_symmetric_and_within_bounds(void **state) {
  (void)state;
  g_autoptr(GRand) dice = g_rand_new_with_seed(1);
  for (unsigned trial = 0; trial < TRIALS; trial++) {
    double a[MOST], b[MOST];
    size_t count = fill(dice, a, b);
    double s = similarity(a, b, count, IGNORED);
    assert_true(s >= 0 && s <= 1);
    assert_true(s == similarity(b, a, count, IGNORED));
    assert_true(similarity(a, a, count, IGNORED) == 1);
  }
  assert_true(similarity((double[]){0, 0}, (double[]){0, 0}, 2, IGNORED) == 1);
}

static void ignores_small_changes_and_turns_at_the_constant(void **state) {
  (void)state;
  assert_true(similarity((double[]){1, 1}, (double[]){2, 1}, 2, IGNORED) > 0.999999);
  /* All the work moves from one counter to the other, which is a cosine of 1/2. */
  const struct {
    double count, expected;
  } cases[] = {{IGNORED / 2, 0.998}, {IGNORED, 0.5 + 0.5 / G_E}, {2 * IGNORED, 0.5}};
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
    assert_true(
        fabs(similarity((double[]){cases[i].count, 0}, (double[]){0, cases[i].count}, 2, IGNORED) -
             cases[i].expected) < 1e-3);
}

static void gives_the_angle_of_large_vectors(void **state) {
  (void)state;
  double s = similarity((double[]){3e6, 4e6}, (double[]){4e6, 0}, 2, IGNORED);
  assert_true(fabs(s - (12.0 + 16) / sqrt(41.0 * 32)) < 1e-9);
}

static void sees_a_single_counter_change(void **state) {
  (void)state;
  double s = similarity((double[]){0}, (double[]){1e6}, 1, IGNORED);
  assert_true(fabs(s - sqrt(0.5)) < 1e-6);
}

static void measures_change_for_each_component(void **state) {
  (void)state;
  double none[MOST] = {0}, some[MOST];
  for (size_t count = 1; count <= MOST; count++) {
    some[count - 1] = IGNORED;
    double angle = 1 / sqrt((double)count + 1);
    assert_true(fabs(similarity(none, some, count, IGNORED) - (angle + (1 - angle) / G_E)) < 1e-3);
  }
}

/* Samples spread over `width` places from `first` on; returns how many changes were reported. */
static unsigned feed(phase_watch *w, GRand *dice, unsigned periods, int first, int width) {
  unsigned changes = 0;
  for (unsigned i = 0; i < periods * PHASE_PERIOD; i++)
    changes += phase_watch_note(w, (uint64_t)g_rand_int_range(dice, first, first + width));
  return changes;
}

static void steady_samples_alarm_once_in_a_thousand(void **state) {
  (void)state;
  g_autoptr(GRand) dice = g_rand_new_with_seed(2);
  unsigned alarms = 0;
  for (int width = 1; width <= 512; width *= 2)
    alarms += feed(&(phase_watch){0}, dice, 300, 5000, width);
  assert_in_range(alarms, 0, 3);
}

static void a_lasting_change_is_reported_once(void **state) {
  (void)state;
  g_autoptr(GRand) dice = g_rand_new_with_seed(3);
  for (int width = 1; width <= 4; width++) {
    phase_watch w = {0};
    assert_int_equal(feed(&w, dice, 10, 100, width), 0);
    assert_int_equal(feed(&w, dice, 1, 100 + width, width), 0);
    assert_int_equal(feed(&w, dice, 10, 100, width), 0);
    assert_int_equal(feed(&w, dice, 2, 100 + width, width), 1);
    assert_int_equal(feed(&w, dice, 50, 100 + width, width), 0);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(is_symmetric_and_within_bounds),
      cmocka_unit_test(ignores_small_changes_and_turns_at_the_constant),
      cmocka_unit_test(gives_the_angle_of_large_vectors),
      cmocka_unit_test(sees_a_single_counter_change),
      cmocka_unit_test(measures_change_for_each_component),
      cmocka_unit_test(steady_samples_alarm_once_in_a_thousand),
      cmocka_unit_test(a_lasting_change_is_reported_once)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
