/* The System V calling convention, for scalars. */
#include "runtime/direct/emitter.h"

enum { GENERAL_ARGUMENTS = 6, FLOAT_ARGUMENTS = 8, FIRST_STACK_ARGUMENT = 16 };
static const int argument_registers[GENERAL_ARGUMENTS] = {RDI, RSI, RDX, RCX, R8, R9};

typedef struct {
  unsigned general, floats;
  int32_t stack_size;
} argument_cursor;

/* NO_REGISTER for the stack's next word. */
static int next_place(argument_cursor *used, bool floating) {
  if (floating && used->floats < FLOAT_ARGUMENTS) return XMM0 + (int)used->floats++;
  if (!floating && used->general < GENERAL_ARGUMENTS) return argument_registers[used->general++];
  used->stack_size += (int32_t)sizeof(uint64_t);
  return NO_REGISTER;
}

/* On a function, or on a call or its callee. */
static bool has(LLVMValueRef holder, unsigned index, unsigned kind) {
  if (LLVMIsAFunction(holder)) return LLVMGetEnumAttributeAtIndex(holder, index, kind);
  return ir_is_call(holder) && (LLVMGetCallSiteEnumAttribute(holder, index, kind) ||
                                (ir_callee(holder) && has(ir_callee(holder), index, kind)));
}

static unsigned check_argument(emitter *e, LLVMValueRef holder, unsigned index,
                               LLVMValueRef argument) {
  unsigned bits = value_bits(e, argument);
  for (size_t i = 0; bits == 64 && i < G_N_ELEMENTS(e->kinds.unusual); i++)
    decline_if(e, has(holder, index + 1, e->kinds.unusual[i]));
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
  argument_cursor used = {0};
  unsigned count = LLVMCountParams(function);
  for (unsigned i = 0; i < count; i++) {
    LLVMValueRef argument = LLVMGetParam(function, i);
    unsigned bits = check_argument(e, function, i, argument);
    int r = next_place(&used, is_float(argument));
    operand where = in_register(r);
    if (r == NO_REGISTER) {
      where = memory_at(RBP, FIRST_STACK_ARGUMENT + used.stack_size - (int32_t)sizeof(uint64_t));
      value_state(e, argument)->slot = where.offset;
      value_state(e, argument)->stored = true;
    }
    if (bits == 1) make_boolean(e, where);
    if (r == NO_REGISTER) continue;
    if (i < 2 && has(function, i + 1, e->kinds.returns_structure))
      x86_store(&e->code, r, 64,
                memory_at(RBP, e->result_address_slot =
                                   frame_allocate(e, sizeof(void *), sizeof(void *))));
    int own = r == RDX ? R10 : r == RCX ? R11 : r;
    x86_move(&e->code, own, r);
    result_in(e, argument, own);
  }
  for (unsigned i = 0; i < count; i++)
    result_finish(e, LLVMGetParam(function, i), LLVMGetFirstBasicBlock(function));
}

void emit_return(emitter *e) {
  LLVMValueRef function = e->function->value;
  LLVMTypeRef type = LLVMGetReturnType(LLVMGlobalGetValueType(function));
  if (e->result_address_slot) x86_load(&e->code, RAX, 64, memory_at(RBP, e->result_address_slot));
  if (LLVMGetTypeKind(type) != LLVMVoidTypeKind && type_bits(e, type) < 32)
    x86_extend(&e->code, RAX, RAX, type_bits(e, type),
               has(function, LLVMAttributeReturnIndex, e->kinds.sign_extends));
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
    int place = next_place(&used, is_float(argument)), r = place == NO_REGISTER ? RAX : place;
    place_in(e, argument, r);
    if (bits < widened && !is_float(argument)) {
      register_spill(e, r, NULL); /* an i1 must stay 0 or 1 for its other users */
      x86_extend(&e->code, r, r, bits, has(holder, i + 1, e->kinds.sign_extends));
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
         (LLVMGetOperand(next, 0) == call && value_bits(e, call) >= 32);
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
  transfer(e, (uintptr_t)address, tail);
  if (!tail) take_result(e, call);
  return tail;
}
