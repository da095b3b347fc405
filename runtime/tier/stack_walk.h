/* stack_walk.h: unwinds a copy of the top of a guest's stack with libunwind. The unwind tables are
 * in the shared space, so this needs nothing more from the guest. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
  uintptr_t instruction_pointer, stack_pointer, frame_pointer;
  const uint8_t *bytes; /* from the stack pointer up */
  size_t size;
} stack_copy;

typedef struct stack_walker stack_walker;
stack_walker *stack_walker_new(void);

/* The return address of the innermost frame, or 0 if the copy does not reach it. */
uintptr_t stack_walker_caller(stack_walker *w, const stack_copy *stack);
