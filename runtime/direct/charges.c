/* The probes of guest/cycles.h. They keep every register, so only the flags must be dead. */
#include "runtime/direct/emitter.h"

enum { PUSH_IMMEDIATE = 0x68, OP_TEST_BYTE_IMMEDIATE = 0xf6 };

void emit_charge(emitter *e, bool running) {
  if (!e->cycles) return;
  x86_raw(&e->code, PUSH_IMMEDIATE | (running ? (uintptr_t)e->cycles << 8 : 0), 5);
  x86_aim(&e->code, x86_branch(&e->code, AS_CALL), (uintptr_t)guest_charge_pushed);
}

void emit_charge_in_loop(emitter *e, const uint32_t *trips) {
  if (!e->cycles) return;
  x86(&e->code, OP_TEST_BYTE_IMMEDIATE, 32, 0, absolute(trips));
  x86_raw(&e->code, CYCLES_LOOP_MASK, 1);
  size_t skip = x86_branch(&e->code, IF_NOT_EQUAL);
  emit_charge(e, true);
  x86_aim(&e->code, skip, x86_here(&e->code));
}
