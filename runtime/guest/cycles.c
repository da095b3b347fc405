#include "runtime/guest/cycles.h"

#include "runtime/guest/kernel.h"
#include "runtime/space.h"

#include <linux/perf_event.h>
#include <sys/mman.h>
#include <sys/syscall.h>

/* A thread's counter is never closed, so only this many get one. */
enum { MOST_COUNTERS = 256 };

/* Compiled code calls the probes without context. */
static struct {
  _Atomic unsigned counters, generations;
  _Atomic unsigned *generation; /* a fork finds 0 here, and has lost its counter's page */
  uint64_t reading_cost;
} process;

static _Thread_local struct {
  cycle_meter meter;
  const volatile struct perf_event_mmap_page *counter; /* NULL for the time-stamp counter */
  unsigned generation;
} thread __attribute__((tls_model("initial-exec")));

static const volatile struct perf_event_mmap_page *open_counter(void) {
  static const struct perf_event_attr event = {.type = PERF_TYPE_HARDWARE,
                                               .size = sizeof event,
                                               .config = PERF_COUNT_HW_CPU_CYCLES,
                                               .exclude_kernel = true,
                                               .exclude_hv = true};
  if (process.counters >= MOST_COUNTERS) return NULL;
  long file = KERNEL(SYS_perf_event_open, (long)&event, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
  process.counters += file < 0 ? MOST_COUNTERS : 1;
  if (file < 0) return NULL;
  long address = KERNEL(SYS_mmap, 0, SPACE_PAGE, PROT_READ, MAP_SHARED, file, 0);
  KERNEL(SYS_close, file);
  const volatile struct perf_event_mmap_page *page = address < 0 ? NULL : (void *)address;
  return page && page->cap_user_rdpmc ? page : NULL;
}

/* The kernel changes `lock` whenever it moves the counter. */
static uint64_t read_counter(const volatile struct perf_event_mmap_page *page) {
  for (;;) {
    uint32_t lock = page->lock, index = page->index;
    unsigned unused_bits = 64U - page->pmc_width;
    int64_t count = page->offset;
    if (index)
      count += (int64_t)(__builtin_ia32_rdpmc((int)index - 1) << unused_bits) >> unused_bits;
    if (page->lock == lock) return (uint64_t)count;
  }
}

static uint64_t now(void) {
  if (!*process.generation) *process.generation = ++process.generations;
  if (thread.generation != *process.generation) {
    thread.counter = NULL; /* for a signal handler that comes in between */
    thread.meter.account = NULL;
    thread.generation = *process.generation;
    thread.counter = open_counter();
  }
  return thread.counter ? read_counter(thread.counter) : __builtin_ia32_rdtsc();
}

__attribute__((noinline)) void guest_charge(cycle_account *account) {
  cycle_meter_switch(&thread.meter, now(), process.reading_cost, account);
}

void guest_charge_in_loop(cycle_account *account, uint32_t trips) {
  if (!(trips & CYCLES_LOOP_MASK)) guest_charge(account);
}

void cycles_start(void) {
  enum { ROUNDS = 8, READINGS = 64 };
  static _Atomic unsigned no_page;
  void *page = mmap(NULL, SPACE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  bool notices_forks = page != MAP_FAILED && madvise(page, SPACE_PAGE, MADV_WIPEONFORK) == 0;
  process.generation = notices_forks ? page : &no_page;
  if (!notices_forks) process.counters = MOST_COUNTERS;
  uint64_t cheapest = UINT64_MAX;
  for (unsigned round = 0; round < ROUNDS; round++) {
    cycle_account idle = 0;
    for (unsigned i = 0; i < READINGS; i++) guest_charge(&idle);
    guest_charge(NULL);
    cheapest = MIN(cheapest, idle / READINGS);
  }
  process.reading_cost = cheapest;
}
