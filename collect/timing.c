#include "collect/timing.h"

#include "runtime/clock.h"

#include <glib.h>
#include <sys/single_threaded.h>
#include <x86intrin.h>

/* Compiled code calls the probes without context. */
static struct {
  double ticks_a_ns;
  int64_t interval_ticks;
  int64_t inside, outside; /* what the probes add to a call's own time, and to its caller's */
} calibration;

static _Thread_local struct {
  int64_t accounted; /* all the time that finished calls on this thread have claimed */
  uint32_t depth;
} thread __attribute__((tls_model("initial-exec")));

double timing_ns(int64_t ticks) { return (double)ticks / calibration.ticks_a_ns; }

uint32_t timing_threshold(int64_t ticks_a_call) {
  int64_t calls = calibration.interval_ticks / MAX(ticks_a_call, 1);
  return (uint32_t)CLAMP(calls, LOWEST_THRESHOLD, HIGHEST_THRESHOLD);
}

/* Threads may race on whose turn it is, which does no harm. */
__attribute__((noinline)) uintptr_t timing_enter(timed_function *function, timing_frame *frame) {
  if (function->threshold && !function->pinned && --function->calls_left < 0) {
    function->calls_left = (int32_t)function->threshold - 1;
    function->slot = (function->slot + 1) % TIMING_SLOTS;
  }
  *frame = (timing_frame){function, 0, thread.accounted, function->slot, 0, ++thread.depth};
  uintptr_t code = function->code[frame->slot];
  frame->start = __rdtscp(&frame->cpu);
  return code;
}

static void add_sample(timed_function *function, timing_cell *cell, int64_t ticks) {
  if (!cell->calls || ticks < cell->fastest) cell->fastest = ticks;
  if (ticks > cell->slowest) cell->slowest = ticks;
  if (__libc_single_threaded) {
    cell->total += ticks;
    cell->calls++;
  } else {
    __atomic_add_fetch(&cell->total, ticks, __ATOMIC_RELAXED);
    __atomic_add_fetch(&cell->calls, 1, __ATOMIC_RELAXED);
  }
  if (!function->threshold && cell->calls >= THRESHOLD_CALLS)
    function->threshold = timing_threshold(cell->total / (int64_t)cell->calls);
}

__attribute__((noinline)) void timing_leave(timing_frame *frame) {
  unsigned cpu = 0;
  int64_t elapsed = (int64_t)(__rdtscp(&cpu) - frame->start);
  int64_t not_own = thread.accounted - frame->accounted + calibration.inside;
  timed_function *function = frame->function;
  if (function->planted_percent[frame->slot]) {
    /* A short call's part is less than one reading of the counter takes, so it is carried over. */
    int64_t before = elapsed;
    function->owed += (elapsed - not_own) * function->planted_percent[frame->slot];
    while (100 * (elapsed - before) < function->owed)
      elapsed = (int64_t)(__rdtscp(&cpu) - frame->start);
    function->owed -= 100 * (elapsed - before);
  }
  if (cpu == frame->cpu && thread.depth == frame->depth)
    add_sample(function, &function->cells[frame->slot], elapsed - not_own);
  thread.depth = frame->depth - 1;
  thread.accounted = frame->accounted + elapsed + calibration.outside;
}

void timing_calibrate(double interval_ms) {
  enum { ROUNDS = 50, CALLS = 1000 };
  calibration.inside = calibration.outside = 0;
  int64_t inside = INT64_MAX, whole = INT64_MAX;
  double start_ms = wall_ms();
  uint64_t start = __rdtsc();
  for (int round = 0; round < ROUNDS; round++) {
    timed_function empty = {.threshold = 1, .pinned = true};
    uint64_t before = __rdtsc();
    for (int call = 0; call < CALLS; call++) {
      timing_frame frame;
      timing_enter(&empty, &frame);
      timing_leave(&frame);
    }
    whole = MIN(whole, (int64_t)(__rdtsc() - before) / CALLS);
    if (empty.cells[0].calls)
      inside = MIN(inside, empty.cells[0].total / (int64_t)empty.cells[0].calls);
  }
  calibration.ticks_a_ns = (double)(__rdtsc() - start) / ((wall_ms() - start_ms) * 1e6);
  calibration.interval_ticks = (int64_t)(interval_ms * 1e6 * calibration.ticks_a_ns);
  calibration.inside = inside;
  calibration.outside = whole - inside;
}
