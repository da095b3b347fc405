/* debugger.h: gdb's JIT interface, which LLVM defines. gdb keeps a breakpoint in the function. */
#pragma once

#include "runtime/channel.h"

enum { DEBUGGER_REGISTER = 1 };

extern struct debugger_state {
  uint32_t version, action;
  debug_entry *relevant, *first;
} debugger_state __asm__("__jit_debug_descriptor");

void debugger_notify(void) __asm__("__jit_debug_register_code");
