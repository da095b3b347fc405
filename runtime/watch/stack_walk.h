/* stack_walk.h: unwinds a copy of the top of a guest's stack with libunwind. The unwind tables are
 * in the shared space, so this needs nothing more from the guest. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
  uintptr_t instruction_pointer, stack_pointer, frame_pointer;
  const uint8_t *bytes; /* from the stack pointer up */
  size_t size;
} stack_copy;

typedef struct stack_walker stack_walker;
stack_walker *stack_walker_new(void);

/* Takes the innermost frame off the copy, whose instruction pointer is then within the call that
 * made the frame. False, with nothing changed, unless that is a frame of compiled code and lies
 * wholly in the copy. */
bool stack_walker_step(stack_walker *w, stack_copy *stack);
