#include "adapt/replay.h"

#include <glib/gstdio.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

enum { SIZE = 100, FUNCTIONS = 3 };
static const double BUSY = 1e5;

/* A letter is an interval in which that function runs; a capital one is not seen on the stack. */
static trace *trace_of(const char *script) {
  trace *t = trace_new();
  for (int f = 0; f < FUNCTIONS; f++) trace_add_function(t, (char[]){(char)('a' + f), 0}, SIZE);
  for (; *script; script++) {
    activity a = {(uint32_t)(g_ascii_tolower(*script) - 'a'), g_ascii_islower(*script), BUSY};
    g_array_append_val(trace_add_interval(t), a);
  }
  return t;
}

/* The intervals that ran in the baseline, with room for so many functions. */
static int slow_intervals(eviction_kind kind, const char *script, const char *earlier,
                          size_t room) {
  g_autoptr(trace) t = trace_of(script);
  g_autoptr(trace) recorded = trace_of(earlier ? earlier : script);
  g_autoptr(eviction) policy = eviction_new(kind, FUNCTIONS, recorded);
  return (int)lround(replay_trace(t, policy, room * SIZE).baseline_count / BUSY);
}

static void with_room_only_the_first_interval_is_slow(void **state) {
  (void)state;
  for (eviction_kind kind = 0; kind < EVICTION_COUNT; kind++) {
    assert_int_equal(slow_intervals(kind, "abcabcabc", NULL, FUNCTIONS), FUNCTIONS);
    assert_int_equal(slow_intervals(kind, "abcabcabc", NULL, 0), 9);
  }
}

static void reactive_decays_by_a_tenth(void **state) {
  (void)state;
  g_autoptr(trace) t = trace_of("ab");
  g_autoptr(eviction) policy = eviction_new(EVICTION_REACTIVE, FUNCTIONS, NULL);
  policy->observe(policy, t->intervals->pdata[0], 1);
  for (int i = 0; i < 5000; i++) {
    assert_true(fabs(policy->worth(policy, 0, true) / (0.1 * BUSY * pow(0.9, i)) - 1) < 1e-9);
    policy->observe(policy, t->intervals->pdata[1], 1);
  }
  assert_true(fabs(policy->worth(policy, 1, true) / BUSY - 1) < 1e-9);
}

static void reactive_follows_a_phase_but_not_a_blip(void **state) {
  (void)state;
  assert_int_equal(slow_intervals(EVICTION_REACTIVE, "aaaaaaaabaaaaaaa", NULL, 1), 2);
  /* b overtakes when 1 - 0.9^n passes (1 - 0.9^8) 0.9^n, which is at 5. */
  assert_int_equal(slow_intervals(EVICTION_REACTIVE, "aaaaaaaabbbbbbbbbbbb", NULL, 1), 1 + 5);
}

static void future_knows_what_is_over(void **state) {
  (void)state;
  assert_int_equal(slow_intervals(EVICTION_FUTURE, "aaaaaaaabbbbbbbbbbbb", NULL, 1), 2);
  assert_int_equal(slow_intervals(EVICTION_FUTURE, "abbbbbcacacaca", NULL, 2), 3);
}

static void offline_goes_by_the_earlier_totals(void **state) {
  (void)state;
  assert_int_equal(slow_intervals(EVICTION_OFFLINE, "aabbbbbb", NULL, 1), 2);
  assert_int_equal(slow_intervals(EVICTION_OFFLINE, "aabbbbbb", "aaab", 1), 1 + 6);
  assert_int_equal(slow_intervals(EVICTION_OFFLINE, "aacccccc", "aaab", 1), 2);
}

static void stack_scan_waits_ten_sweeps(void **state) {
  (void)state;
  assert_int_equal(slow_intervals(EVICTION_STACK_SCAN, "aaabbbbbbbbbbbbbbb", NULL, 1), 1 + 10);
  /* It evicts code that runs but is never seen. */
  assert_int_equal(slow_intervals(EVICTION_STACK_SCAN, "AAAAAAAAAAAbAAAA", NULL, 1), 1 + 1 + 4);
}

static void victims_are_enough_all_needed_and_no_dearer(void **state) {
  (void)state;
  g_autoptr(GRand) dice = g_rand_new_with_seed(1);
  unsigned found = 0;
  for (unsigned trial = 0; trial < 1000; trial++) {
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(resident));
    for (uint32_t f = 0; f < trial % 20; f++) {
      resident r = {f, (size_t)g_rand_int_range(dice, 1, 1000), g_rand_double(dice)};
      g_array_append_val(all, r);
    }
    size_t shortfall = (size_t)g_rand_int_range(dice, 1, 2000), freed = 0;
    double newcomer = g_rand_double(dice), lost = 0;
    if (!eviction_make_room(all, shortfall, newcomer)) continue;
    found++;
    for (unsigned i = 0; i < all->len; i++) {
      freed += g_array_index(all, resident, i).size;
      lost += g_array_index(all, resident, i).worth;
    }
    assert_true(freed >= shortfall && lost <= newcomer + 1e-12);
    for (unsigned i = 0; i < all->len; i++)
      assert_true(freed - g_array_index(all, resident, i).size < shortfall);
  }
  assert_in_range(found, 200, 900);
}

static trace *through_a_file(const trace *t, GError **error) {
  g_autofree char *path = NULL;
  close(g_file_open_tmp(NULL, &path, NULL));
  assert_true(sealed_save(&trace_format, trace_encode(t), path, NULL));
  trace *loaded = trace_load(path, error);
  g_unlink(path);
  return loaded;
}

static void a_trace_survives_its_file_and_other_ordinals(void **state) {
  (void)state;
  g_autoptr(trace) t = trace_of("abbccc");
  g_autoptr(trace) loaded = through_a_file(t, NULL);
  assert_int_equal(trace_code_bytes(loaded), FUNCTIONS * SIZE);
  g_autoptr(trace) other = trace_new();
  trace_add_function(other, "z", 1);
  assert_null(trace_translate(loaded, other));
  trace_add_function(other, "c", 1);
  trace_add_function(other, "a", 1);
  g_autoptr(trace) translated = trace_translate(loaded, other);
  g_autofree double *totals = trace_totals_new(translated);
  assert_true(totals[0] == 0 && totals[1] == 3 * BUSY && totals[2] == BUSY);
  assert_int_equal(translated->intervals->len, 6);
}

static void a_trace_of_unknown_functions_is_refused(void **state) {
  (void)state;
  g_autoptr(trace) t = trace_of("az");
  g_autoptr(GError) error = NULL;
  assert_null(through_a_file(t, &error));
  assert_non_null(strstr(error->message, "interval 1"));
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(with_room_only_the_first_interval_is_slow),
                                     cmocka_unit_test(reactive_decays_by_a_tenth),
                                     cmocka_unit_test(reactive_follows_a_phase_but_not_a_blip),
                                     cmocka_unit_test(future_knows_what_is_over),
                                     cmocka_unit_test(offline_goes_by_the_earlier_totals),
                                     cmocka_unit_test(stack_scan_waits_ten_sweeps),
                                     cmocka_unit_test(victims_are_enough_all_needed_and_no_dearer),
                                     cmocka_unit_test(a_trace_survives_its_file_and_other_ordinals),
                                     cmocka_unit_test(a_trace_of_unknown_functions_is_refused)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
