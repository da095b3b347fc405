/* Variable argument lists and stack allocation at run time. */
#include "runtime/direct/emitter.h"

enum {
  SAVED_GENERAL_BYTES = 8 * GENERAL_ARGUMENTS,
  SAVED_BYTES = SAVED_GENERAL_BYTES + 16 * FLOAT_ARGUMENTS
};

void emit_argument_spill(emitter *e) {
  e->saved_arguments = frame_allocate(e, SAVED_BYTES, STACK_ALIGNMENT);
  for (int i = 0; i < GENERAL_ARGUMENTS; i++)
    x86_store(&e->code, argument_registers[i], 64, memory_at(RBP, e->saved_arguments + 8 * i));
  for (int i = 0; i < FLOAT_ARGUMENTS; i++)
    x86(&e->code, OP_MOVUPS_STORE, 32, XMM0 + i,
        memory_at(RBP, e->saved_arguments + SAVED_GENERAL_BYTES + 16 * i));
}

/* A va_list holds how far each kind of register is used, then the stack's and the saved arguments.
 */
void emit_va_start(emitter *e, LLVMValueRef call) {
  operand list = value_target(e, LLVMGetOperand(call, 0), RCX);
  uint64_t general = 8 * (uint64_t)e->named.general,
           floats = SAVED_GENERAL_BYTES + 16 * (uint64_t)e->named.floats;
  x86_move_immediate(&e->code, RAX, (int64_t)(floats << 32 | general));
  x86_store(&e->code, RAX, 64, list);
  const int32_t areas[] = {FIRST_STACK_ARGUMENT + e->named.stack_size, e->saved_arguments};
  for (size_t i = 0; i < G_N_ELEMENTS(areas); i++) {
    list.offset += (int32_t)sizeof(uint64_t);
    x86(&e->code, OP_LEA, 64, RAX, memory_at(RBP, areas[i]));
    x86_store(&e->code, RAX, 64, list);
  }
}

void emit_alloca(emitter *e, LLVMValueRef instruction) {
  LLVMValueRef count = LLVMGetOperand(instruction, 0);
  uint64_t size = LLVMABISizeOfType(e->program->layout, LLVMGetAllocatedType(instruction));
  decline_if(e, LLVMGetAlignment(instruction) > STACK_ALIGNMENT || size > INT32_MAX);
  e->stack_grows = true;
  int r = result_fresh(e, instruction);
  x86_extend(&e->code, RAX, value_read(e, count, RAX), value_bits(e, count), false);
  x86(&e->code, OP_IMUL_IMMEDIATE, 64, RAX, in_register(RAX));
  x86_raw(&e->code, size, sizeof(int32_t));
  x86_alu(&e->code, ALU_SUB, 64, RSP, in_register(RAX));
  x86_alu_immediate(&e->code, ALU_AND, 64, in_register(RSP), -STACK_ALIGNMENT);
  x86(&e->code, OP_LEA, 64, r, memory_at(RSP, GROWING_STACK_ARGUMENTS));
}
