/* clock.h: times in milliseconds. */
#pragma once

#include <sys/resource.h>
#include <time.h>

static inline double clock_ms(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static inline double wall_ms(void) { return clock_ms(CLOCK_MONOTONIC); }

/* Of this thread. While a CPU timer is set, the process's clock only moves with the kernel's tick.
 */
static inline double cpu_ms(void) { return clock_ms(CLOCK_THREAD_CPUTIME_ID); }
static inline double process_cpu_ms(void) { return clock_ms(CLOCK_PROCESS_CPUTIME_ID); }

/* The CPU time of the children that have been waited for. */
static inline double children_cpu_ms(void) {
  struct rusage usage;
  getrusage(RUSAGE_CHILDREN, &usage);
  return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1e3 +
         (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e3;
}
