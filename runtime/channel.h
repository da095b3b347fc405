/* channel.h: how a guest talks to the compiler. The guest's side takes no lock, calls nothing in
 * libc and touches no vector register, so it works in a signal handler, on a small stack, in a
 * forked child, and between a call and its callee. */
#pragma once

#include "runtime/guest/cycles.h"
#include "runtime/space.h"

#include <stdatomic.h>

typedef enum {
  REQUEST_NONE,
  REQUEST_ENTRY,  /* the function whose ordinal is given needs new code */
  REQUEST_LOOP,   /* so does the loop_slot whose address is given */
  REQUEST_FINISH, /* the guest is about to exit */
} request_kind;

/* What a function's stub consults for as long as it is not pointed straight at code. */
typedef struct {
  _Atomic uint32_t code;      /* 0 while the guest must wait */
  _Atomic int32_t calls_left; /* if positive, the call that makes it 0 asks for new code */
  uint32_t *counters;         /* NULL without a profile; see extract/shape.h */
  uint32_t counter_count;
  cycle_account cycles;
} function_slot;

/* Baseline code calls `code` at the loop's header while it is set. The result says where the
 * baseline goes on: 0 for the loop's body, or else the ordinal of an exit, from 1. */
typedef struct loop_slot loop_slot;
typedef unsigned loop_code(char *anchor, loop_slot *slot);
struct loop_slot {
  loop_code *_Atomic code;
  const int32_t *frame_offsets; /* of the baseline's locals, from the anchor */
  _Atomic uint32_t version;     /* replaceable code returns to the baseline when this changes */
  _Atomic int32_t trips_left;   /* for guest_count_trips */
  uint32_t function;
  int32_t loop;
};

/* An object file for a debugger, in the layout of gdb's JIT interface. */
typedef struct debug_entry {
  struct debug_entry *next, *previous;
  const void *file;
  uint64_t size;
} debug_entry;

enum { CHANNEL_REQUESTS = 64, CHANNEL_MESSAGE_SIZE = 2048 };
typedef enum {
  COMPILER_SERVING,
  COMPILER_FAILED,
  COMPILER_STAYING,
  COMPILER_LEAVING
} compiler_state;

typedef struct {
  _Atomic uint32_t doorbell; /* futex: there is work for the compiler */
  _Atomic uint32_t progress; /* futex: the compiler has answered something */
  _Atomic uint32_t alive;    /* robust futex: the kernel marks it if the compiler dies */
  _Atomic uint32_t state;
  _Atomic uint64_t requests[CHANNEL_REQUESTS];
  function_slot *functions;
  debug_entry *_Atomic debug_entries; /* not yet shown to the debugger */
  uint64_t guest_cpu_ns;              /* set before REQUEST_FINISH */
  bool guest_had_threads;             /* likewise, in a trial */
  char message[CHANNEL_MESSAGE_SIZE]; /* why the compiler failed */
} channel;

/* It is the first thing in the shared tables. */
static inline channel *the_channel(void) { return (channel *)SPACE_TABLES; }

/* The guest's side. */
void channel_request(request_kind kind, uint32_t subject);

/* Waits until the word no longer has that value. If the compiler has failed instead, prints why
 * and ends the process. */
void channel_await(const _Atomic uint32_t *word, uint32_t value);

_Noreturn void channel_exit_with(const char *message);

/* The compiler's side. */
void channel_claim(void);
bool channel_next_request(request_kind *kind, uint32_t *subject);
void channel_announce(void);

/* Safe in a signal handler; `subject` may be NULL. */
void channel_fail(const char *file, const char *subject, const char *cause);

void futex_wait(const _Atomic uint32_t *word, uint32_t value, int64_t timeout_ns);

/* Changes the word and wakes all who wait on it. */
void futex_bump(_Atomic uint32_t *word);
