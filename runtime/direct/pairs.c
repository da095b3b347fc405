/* Structures of two scalars, as functions return them. Each lives in a place of its own in the
 * frame. */
#include "runtime/direct/emitter.h"

static const int result_registers[2][2] = {{RAX, RDX}, {XMM0, XMM0 + 1}};

typedef struct {
  unsigned bits;
  int32_t offset;
  int result_register;
} pair_part;

bool is_pair(LLVMValueRef v) { return LLVMGetTypeKind(LLVMTypeOf(v)) == LLVMStructTypeKind; }

static pair_part part_of(emitter *e, LLVMTypeRef pair, unsigned index) {
  if (decline_if(e, LLVMCountStructElementTypes(pair) != 2)) return (pair_part){64, 0, RAX};
  LLVMTypeRef first = LLVMStructGetTypeAtIndex(pair, 0),
              type = LLVMStructGetTypeAtIndex(pair, index);
  unsigned bits = type_bits(e, type);
  decline_if(e, bits == 1);
  return (pair_part){
      bits, (int32_t)LLVMOffsetOfElement(e->program->layout, pair, index),
      result_registers[type_is_float(type)][index && type_is_float(first) == type_is_float(type)]};
}

static operand home_of(emitter *e, LLVMValueRef pair) {
  if (decline_if(e, !LLVMIsAInstruction(pair))) return memory_at(RBP, 0);
  value *state = value_state(e, pair);
  if (!state->slot) state->slot = frame_allocate(e, 2 * sizeof(uint64_t), sizeof(uint64_t));
  return memory_at(RBP, state->slot);
}

static operand within(operand pair, pair_part part) {
  pair.offset += part.offset;
  return pair;
}

static void move_pair(emitter *e, LLVMTypeRef type, operand from, operand to) {
  for (unsigned i = 0; i < 2; i++) {
    pair_part part = part_of(e, type, i);
    x86_load(&e->code, RAX, part.bits, within(from, part));
    x86_store(&e->code, RAX, part.bits, within(to, part));
  }
}

void pair_take_result(emitter *e, LLVMValueRef call) {
  for (unsigned i = 0; i < 2; i++) {
    pair_part part = part_of(e, LLVMTypeOf(call), i);
    x86_store(&e->code, part.result_register, part.bits, within(home_of(e, call), part));
  }
}

void pair_give_result(emitter *e, LLVMValueRef pair) {
  for (unsigned i = 0; i < 2; i++) {
    pair_part part = part_of(e, LLVMTypeOf(pair), i);
    x86_load(&e->code, part.result_register, part.bits, within(home_of(e, pair), part));
  }
}

bool emit_pair_operation(emitter *e, LLVMValueRef instruction) {
  LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  LLVMValueRef first = LLVMGetNumOperands(instruction) ? LLVMGetOperand(instruction, 0) : NULL;
  if (opcode == LLVMLoad && is_pair(instruction)) {
    move_pair(e, LLVMTypeOf(instruction), value_target(e, first, RCX), home_of(e, instruction));
  } else if (opcode == LLVMStore && is_pair(first)) {
    move_pair(e, LLVMTypeOf(first), home_of(e, first),
              value_target(e, LLVMGetOperand(instruction, 1), RCX));
  } else if (opcode == LLVMExtractValue && is_pair(first)) {
    pair_part part = part_of(e, LLVMTypeOf(first), *LLVMGetIndices(instruction));
    x86_load(&e->code, result_fresh(e, instruction), part.bits, within(home_of(e, first), part));
  } else {
    return false;
  }
  return true;
}
