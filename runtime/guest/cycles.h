/* cycles.h: the probes that charge each baseline function its own cycles. A thread's cycles go to
 * one account at a time, or to none during a call. So callees, libraries and waits for the compiler
 * are never charged to a caller, and no stack has to survive longjmp. The probes keep the promises
 * of channel.h. */
#pragma once

#include <stdatomic.h>
#include <stdint.h>

/* A loop has a probe on one trip in this many. */
enum { CYCLES_LOOP_MASK = 0xff };

/* Probes come so often that a longer stretch on the time-stamp counter was spent off the CPU. */
enum { CYCLES_LONGEST_STRETCH = 1 << 20 };

typedef _Atomic uint64_t cycle_account;

typedef struct {
  cycle_account *account;
  uint64_t since;
} cycle_meter;

/* Ends a stretch, less what reading the clock adds to it, and starts one for `next`. */
static inline void cycle_meter_switch(cycle_meter *m, uint64_t now, uint64_t reading_cost,
                                      cycle_account *next) {
  uint64_t stretch = now - m->since;
  if (m->account && stretch > reading_cost && stretch < CYCLES_LONGEST_STRETCH)
    atomic_fetch_add_explicit(m->account, stretch - reading_cost, memory_order_relaxed);
  *m = (cycle_meter){next, now};
}

/* Before the guest starts. */
void cycles_start(void);

/* From now on this thread's cycles go to the account, which may be NULL. */
void guest_charge(cycle_account *account);

/* The same in a loop that has made this many trips. */
void guest_charge_in_loop(cycle_account *account, uint32_t trips);

/* guest_charge with the account pushed on the stack; pops that, and keeps every register. */
void guest_charge_pushed(void);
