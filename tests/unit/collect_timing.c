#include "collect/timing.h"

#include <glib.h>
#include <sched.h>
#include <setjmp.h>
#include <stdarg.h>
#include <x86intrin.h>

#include <cmocka.h>

/* The spins are lower bounds, and each check compares with the time that really passed. */
enum { SPIN_TICKS = 200000 };

static void spin(void) {
  for (uint64_t start = __rdtsc(); __rdtsc() - start < SPIN_TICKS;) continue;
}

static int stay_on_one_cpu(void **state) {
  (void)state;
  cpu_set_t here;
  CPU_ZERO(&here);
  CPU_SET((size_t)sched_getcpu(), &here);
  timing_calibrate(10);
  return sched_setaffinity(0, sizeof here, &here);
}

static void descend(timed_function *f, unsigned depth) {
  timing_frame frame;
  timing_enter(f, &frame);
  spin();
  if (depth > 1) descend(f, depth - 1);
  timing_leave(&frame);
}

static void recursion_counts_each_tick_once(void **state) {
  (void)state;
  timed_function f = {.pinned = true};
  uint64_t start = __rdtsc();
  descend(&f, 10);
  int64_t elapsed = (int64_t)(__rdtsc() - start);
  assert_int_equal(f.cells[0].calls, 10);
  assert_true(f.cells[0].total <= elapsed && f.cells[0].total > 9 * SPIN_TICKS);
  assert_true(f.cells[0].fastest <= f.cells[0].slowest);
}

static void skipped_frames_spoil_only_the_catcher(void **state) {
  (void)state;
  timed_function outer = {0}, catcher = {0}, thrower = {0};
  timing_frame frames[3];
  timing_enter(&outer, &frames[0]);
  uint64_t start = __rdtsc();
  timing_enter(&catcher, &frames[1]);
  timing_enter(&thrower, &frames[2]);
  spin();
  timing_leave(&frames[1]);
  uint64_t outside = start - frames[0].start, caught = __rdtsc();
  timing_leave(&frames[0]);
  outside += __rdtsc() - caught;
  assert_int_equal(thrower.cells[0].calls + catcher.cells[0].calls, 0);
  assert_int_equal(outer.cells[0].calls, 1);
  assert_true(outer.cells[0].total < (int64_t)outside + SPIN_TICKS / 2);
}

static void a_change_of_cpu_drops_the_sample(void **state) {
  (void)state;
  timed_function f = {0};
  timing_frame frame;
  timing_enter(&f, &frame);
  frame.cpu++;
  timing_leave(&frame);
  assert_int_equal(f.cells[0].calls, 0);
}

enum { THREADS = 4, CALLS = 20000 };

static void *call_often(void *f) {
  for (unsigned i = 0; i < CALLS; i++) {
    timing_frame frame;
    timing_enter(f, &frame);
    timing_leave(&frame);
  }
  return NULL;
}

static void threads_lose_no_call(void **state) {
  (void)state;
  timed_function f = {.pinned = true};
  GThread *threads[THREADS];
  for (unsigned i = 0; i < THREADS; i++) threads[i] = g_thread_new("caller", call_often, &f);
  for (unsigned i = 0; i < THREADS; i++) g_thread_join(threads[i]);
  assert_int_equal(f.cells[0].calls, THREADS * CALLS);
}

static void the_threshold_comes_from_eight_calls_and_is_bounded(void **state) {
  (void)state;
  timed_function f = {0};
  descend(&f, THRESHOLD_CALLS - 1);
  assert_int_equal(f.threshold, 0);
  descend(&f, 1);
  assert_int_equal(f.threshold, timing_threshold(f.cells[0].total / THRESHOLD_CALLS));
  int64_t ticks_a_ms = (int64_t)(1e6 / timing_ns(1));
  assert_in_range(timing_threshold(ticks_a_ms / 100), 999, 1001);
  assert_int_equal(timing_threshold(1), HIGHEST_THRESHOLD);
  assert_int_equal(timing_threshold(ticks_a_ms), LOWEST_THRESHOLD);
}

static void versions_take_turns_of_a_threshold_each(void **state) {
  (void)state;
  timed_function f = {.threshold = 50, .calls_left = 50};
  call_often(&f);
  for (unsigned slot = 0; slot < TIMING_SLOTS; slot++)
    assert_int_equal(f.cells[slot].calls, CALLS / TIMING_SLOTS);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(recursion_counts_each_tick_once),
      cmocka_unit_test(skipped_frames_spoil_only_the_catcher),
      cmocka_unit_test(a_change_of_cpu_drops_the_sample),
      cmocka_unit_test(threads_lose_no_call),
      cmocka_unit_test(the_threshold_comes_from_eight_calls_and_is_bounded),
      cmocka_unit_test(versions_take_turns_of_a_threshold_each)};
  return cmocka_run_group_tests(tests, stay_on_one_cpu, NULL);
}
