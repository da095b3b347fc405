/* The System V calling convention, for scalars. */
#include "runtime/direct/emitter.h"

enum { LONGEST_COPIED_ARGUMENT = 512 };
const int argument_registers[GENERAL_ARGUMENTS] = {RDI, RSI, RDX, RCX, R8, R9};

/* NO_REGISTER for the stack's next word. */
static int next_place(argument_cursor *used, bool floating) {
  if (floating && used->floats < FLOAT_ARGUMENTS) return XMM0 + (int)used->floats++;
  if (!floating && used->general < GENERAL_ARGUMENTS) return argument_registers[used->general++];
  used->stack_size += (int32_t)sizeof(uint64_t);
  return NO_REGISTER;
}

/* On a function, or on a call or its callee; NULL if there is none. */
static LLVMAttributeRef attribute(LLVMValueRef holder, unsigned index, unsigned kind) {
  if (LLVMIsAFunction(holder)) return LLVMGetEnumAttributeAtIndex(holder, index, kind);
  LLVMAttributeRef own =
      ir_is_call(holder) ? LLVMGetCallSiteEnumAttribute(holder, index, kind) : NULL;
  return own || !ir_callee(holder) ? own : attribute(ir_callee(holder), index, kind);
}

/* For a pointer to a structure that is copied to the stack: its size, and its place in `offset`. */
static int32_t place_by_value(emitter *e, LLVMValueRef holder, unsigned index,
                              argument_cursor *used, int32_t *offset) {
  LLVMAttributeRef by_value = attribute(holder, index + 1, e->kinds.by_value);
  if (!by_value) return 0;
  LLVMAttributeRef stated = attribute(holder, index + 1, ir_attribute_kind("align"));
  uint64_t size = LLVMABISizeOfType(e->program->layout, LLVMGetTypeAttributeValue(by_value));
  if (decline_if(e, !stated || LLVMGetEnumAttributeValue(stated) > sizeof(uint64_t) || !size ||
                        size > LONGEST_COPIED_ARGUMENT))
    return 0;
  *offset = used->stack_size;
  used->stack_size += (int32_t)align_up(size, sizeof(uint64_t));
  return (int32_t)size;
}

static unsigned check_argument(emitter *e, LLVMValueRef holder, unsigned index,
                               LLVMValueRef argument) {
  unsigned bits = value_bits(e, argument);
  for (size_t i = 0; bits == 64 && i < G_N_ELEMENTS(e->kinds.unusual); i++)
    decline_if(e, attribute(holder, index + 1, e->kinds.unusual[i]));
  return bits;
}

static void check_convention(emitter *e, unsigned convention) {
  decline_if(e, convention != LLVMCCallConv && convention != LLVMFastCallConv);
}

static void make_boolean(emitter *e, operand where) {
  x86_alu_immediate(&e->code, ALU_AND, 8, where, 1);
}

void emit_arguments(emitter *e) {
  LLVMValueRef function = e->function->value;
  check_convention(e, LLVMGetFunctionCallConv(function));
  if (LLVMIsFunctionVarArg(LLVMGlobalGetValueType(function))) emit_argument_spill(e);
  argument_cursor used = {0};
  unsigned count = LLVMCountParams(function);
  for (unsigned i = 0; i < count; i++) {
    LLVMValueRef argument = LLVMGetParam(function, i);
    unsigned bits = check_argument(e, function, i, argument);
    int32_t offset = 0;
    if (place_by_value(e, function, i, &used, &offset)) {
      *value_state(e, argument) =
          (value){.known = true, .base = RBP, .offset = FIRST_STACK_ARGUMENT + offset};
      continue;
    }
    int r = next_place(&used, is_float(argument));
    operand where = in_register(r);
    if (r == NO_REGISTER) {
      where = memory_at(RBP, FIRST_STACK_ARGUMENT + used.stack_size - (int32_t)sizeof(uint64_t));
      value_state(e, argument)->slot = where.offset;
      value_state(e, argument)->stored = true;
    }
    if (bits == 1) make_boolean(e, where);
    if (r == NO_REGISTER) continue;
    if (i < 2 && attribute(function, i + 1, e->kinds.returns_structure))
      x86_store(&e->code, r, 64,
                memory_at(RBP, e->result_address_slot =
                                   frame_allocate(e, sizeof(void *), sizeof(void *))));
    int own = r == RDX ? R10 : r == RCX ? R11 : r;
    x86_move(&e->code, own, r);
    result_in(e, argument, own);
  }
  e->named = used;
  for (unsigned i = 0; i < count; i++)
    result_finish(e, LLVMGetParam(function, i), LLVMGetFirstBasicBlock(function));
}

void emit_return(emitter *e) {
  LLVMValueRef function = e->function->value;
  LLVMTypeRef type = LLVMGetReturnType(LLVMGlobalGetValueType(function));
  if (e->result_address_slot) x86_load(&e->code, RAX, 64, memory_at(RBP, e->result_address_slot));
  if (LLVMGetTypeKind(type) == LLVMIntegerTypeKind && type_bits(e, type) < 32)
    x86_extend(&e->code, RAX, RAX, type_bits(e, type),
               attribute(function, LLVMAttributeReturnIndex, e->kinds.sign_extends));
  emit_charge(e, false);
  x86_raw(&e->code, LEAVE | RETURN << 8, 2);
}

static void place_in(emitter *e, LLVMValueRef argument, int r) {
  register_spill(e, r, argument);
  value_read_into(e, argument, r);
}

/* Integers narrower than `widened` are extended. */
static argument_cursor pass_arguments(emitter *e, LLVMValueRef holder, unsigned count,
                                      unsigned widened) {
  argument_cursor used = {0};
  for (unsigned i = 0; i < count && !e->unsupported; i++) {
    LLVMValueRef argument = LLVMGetOperand(holder, i);
    unsigned bits = check_argument(e, holder, i, argument);
    int32_t offset = 0, size = bits == 64 ? place_by_value(e, holder, i, &used, &offset) : 0;
    if (size) {
      /* RCX and RDX may hold arguments already, so a pointer that is not at hand borrows R11. */
      register_spill(e, R11, argument);
      emit_copy(e, value_target(e, argument, R11), memory_at(RSP, offset), size);
      continue;
    }
    int place = next_place(&used, is_float(argument)), r = place == NO_REGISTER ? RAX : place;
    place_in(e, argument, r);
    if (bits < widened && !is_float(argument)) {
      register_spill(e, r, NULL); /* an i1 must stay 0 or 1 for its other users */
      x86_extend(&e->code, r, r, bits, attribute(holder, i + 1, e->kinds.sign_extends));
    }
    if (place == NO_REGISTER)
      x86_store(&e->code, RAX, 64, memory_at(RSP, used.stack_size - (int32_t)sizeof(uint64_t)));
  }
  e->stack_arguments_size = MAX(e->stack_arguments_size, used.stack_size);
  return used;
}

/* The target is in R11 if `address` is 0. */
static void transfer(emitter *e, uintptr_t address, bool as_jump) {
  if (as_jump) x86_raw(&e->code, LEAVE, 1);
  if (address && space_is_near(address)) {
    x86_aim(&e->code, x86_branch(&e->code, as_jump ? ALWAYS : AS_CALL), address);
    return;
  }
  if (address) x86_move_immediate(&e->code, R11, (int64_t)address);
  x86(&e->code, OP_GROUP_5, 32, as_jump ? DIGIT_JUMP : DIGIT_CALL, in_register(R11));
}

static void take_result(emitter *e, LLVMValueRef call) {
  if (LLVMGetTypeKind(LLVMTypeOf(call)) == LLVMVoidTypeKind) return;
  if (is_pair(call)) {
    pair_take_result(e, call);
    return;
  }
  if (value_bits(e, call) == 1) make_boolean(e, in_register(RAX));
  x86_move(&e->code, result_fresh(e, call), is_float(call) ? XMM0 : RAX);
}

static void release_all(emitter *e, LLVMValueRef instruction) {
  operands_release(e, instruction);
  e->released = true;
  registers_spill(e);
}

void emit_helper_call(emitter *e, LLVMValueRef instruction, unsigned arguments, uintptr_t helper,
                      uint32_t extra) {
  argument_cursor used = pass_arguments(e, instruction, arguments, 64);
  release_all(e, instruction);
  if (extra) x86_move_immediate(&e->code, next_place(&used, false), extra);
  transfer(e, helper, false);
  take_result(e, instruction);
}

static void record_target(emitter *e, unsigned site) {
  const uint32_t *cursor = e->counters + shape_target_cursor(e->shape, site);
  x86(&e->code, OP_GROUP_5, 32, DIGIT_INC, absolute(cursor));
  x86_load(&e->code, RAX, 32, absolute(cursor));
  x86_shift_immediate(&e->code, DIGIT_SHR, 32, RAX, TARGET_STRIDE_BITS);
  x86_alu_immediate(&e->code, ALU_AND, 32, in_register(RAX), TARGET_RING - 1);
  x86_store(&e->code, R11, 32, (operand){true, NO_REGISTER, RAX, 2, absolute(cursor + 1).offset});
}

/* Optimised IR may count on these to run in constant stack. */
static bool is_tail_call(emitter *e, LLVMValueRef call) {
  LLVMValueRef next = LLVMGetNextInstruction(call);
  if (!LLVMIsTailCall(call) || !LLVMIsAReturnInst(next) || e->result_address_slot) return false;
  return !LLVMGetNumOperands(next) ||
         (LLVMGetOperand(next, 0) == call && !is_pair(call) && value_bits(e, call) >= 32);
}

bool emit_call(emitter *e, LLVMValueRef call) {
  LLVMValueRef callee = LLVMGetCalledValue(call);
  check_convention(e, LLVMGetInstructionCallConv(call));
  if (decline_if(e, LLVMIsAInlineAsm(callee) || LLVMGetNumOperandBundles(call))) return false;
  argument_cursor used = pass_arguments(e, call, LLVMGetNumArgOperands(call), 32);
  int64_t address = 0;
  bool direct = value_is_constant(e, callee, &address);
  if (!address) place_in(e, callee, R11);
  release_all(e, call);
  if (!direct && e->counters) record_target(e, e->indirect_sites++);
  if (LLVMIsFunctionVarArg(LLVMGetCalledFunctionType(call)))
    x86_move_immediate(&e->code, RAX, used.floats);
  bool tail = !used.stack_size && is_tail_call(e, call);
  emit_charge(e, false);
  transfer(e, (uintptr_t)address, tail);
  if (tail) return true;
  emit_charge(e, true);
  take_result(e, call);
  return false;
}
