/* shape.h: what both the baseline and the optimiser know about a function before they copy it. It
 * depends on the IR alone, so every process numbers blocks, loops and counters alike. */
#pragma once

#include "features/cfg.h"
#include "runtime/load/program.h"

/* A function's counters: its calls, the trips of each loop, then as few blocks as give all other
 * counts. After them each indirect call has a cursor and a ring of the targets that it took. */
enum { COUNTER_CALLS = 0, COUNTER_FIRST_LOOP = 1, NO_COUNTER = -1 };
enum { TARGET_RING = 8, TARGET_COUNTERS = 1 + TARGET_RING };
enum { TARGET_STRIDE_BITS = 4 }; /* a ring moves on after two to the power of this many calls */

typedef struct {
  unsigned size; /* instructions that become code */
  unsigned indirect_calls;
  int counter;
  bool is_pad;
  bool owns_frame; /* it makes something that dies with the frame: alloca(), a VLA, a jmp_buf */
  bool reads_arguments; /* va_start */
} block_shape;

typedef struct {
  uint32_t callee, block;
} direct_call;

typedef struct shape {
  cfg *graph;
  block_shape *blocks;
  direct_call *calls; /* of the functions that the program defines */
  unsigned call_count;
  unsigned size, first_target_counter, counter_count;
  unsigned value_count; /* arguments and instructions */
  uint64_t frame_bytes;
  bool probed;        /* the baseline may add code to it */
  bool replaceable;   /* its loops may run in another frame */
  bool inlinable;     /* it means the same inside a caller */
  bool wrappable;     /* and behind a function that forwards the call */
  bool needs_caller;  /* it may mean something else outside its caller */
  bool needs_passes;  /* it uses intrinsics that the back end cannot take */
  bool returns_twice; /* it calls setjmp or the like */
  bool loops_own_frame, has_musttail;
} shape;

const shape *shape_of(program *p, symbol *function);

static inline size_t shape_target_cursor(const shape *s, unsigned indirect_site) {
  return s->first_target_counter + (size_t)indirect_site * TARGET_COUNTERS;
}

static inline unsigned shape_indirect_sites(const shape *s) {
  return (s->counter_count - s->first_target_counter) / TARGET_COUNTERS;
}

/* The program's function that an instruction calls directly and by its own type, or NULL. */
symbol *shape_callee(const program *p, LLVMValueRef instruction);
