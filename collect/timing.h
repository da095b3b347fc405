/* timing.h: the probes around a timed function, which run in the guest. A call's time is its own:
 * timed callees and all probes are taken out. A call that changed CPU, or under which frames were
 * skipped by longjmp, an exception or a switch of stacks, gives no sample. The probes use no
 * floating point, which could raise the guest's exceptions. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* A function takes turns among this many versions. */
enum { TIMING_SLOTS = 8 };
enum { THRESHOLD_CALLS = 8, LOWEST_THRESHOLD = 50, HIGHEST_THRESHOLD = 50000 };

/* In ticks of the time-stamp counter. */
typedef struct {
  uint64_t calls;
  int64_t total, fastest, slowest;
} timing_cell;

/* Shared with the guest. */
typedef struct {
  uint32_t code[TIMING_SLOTS];
  uint32_t threshold; /* calls until the next slot's turn; 0 until the first calls have set it */
  uint32_t slot;
  int32_t calls_left;
  bool pinned; /* it keeps to its slot */
  timing_cell cells[TIMING_SLOTS];
  int32_t planted_percent[TIMING_SLOTS]; /* time that the probe wastes, to check the method */
  int64_t owed;                          /* of that, in hundredths of a tick */
} timed_function;

/* On the wrapper's stack, between the two probes. */
typedef struct {
  timed_function *function;
  uint64_t start;
  int64_t accounted;
  uint32_t slot, cpu, depth;
} timing_frame;

/* Measures the probes' cost and the counter's rate, before any guest is forked. A turn is to last
 * about `interval_ms`. */
void timing_calibrate(double interval_ms);
double timing_ns(int64_t ticks);

uint32_t timing_threshold(int64_t ticks_a_call);

/* Returns the code to call. */
uintptr_t timing_enter(timed_function *function, timing_frame *frame);
void timing_leave(timing_frame *frame);
