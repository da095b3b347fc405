/* Arithmetic, comparisons, conversions and memory. */
#include "runtime/direct/emitter.h"

#include <math.h>

static LLVMValueRef first(LLVMValueRef instruction) { return LLVMGetOperand(instruction, 0); }
static LLVMValueRef second(LLVMValueRef instruction) { return LLVMGetOperand(instruction, 1); }

static bool is_immediate(emitter *e, LLVMValueRef v, int32_t *immediate) {
  int64_t number = 0;
  if (!value_is_constant(e, v, &number) || !fits_32_bits(number)) return false;
  *immediate = (int32_t)number;
  return true;
}

static void apply(emitter *e, alu_operation operation, unsigned bits, int r, LLVMValueRef other) {
  int32_t immediate = 0;
  if (is_immediate(e, other, &immediate))
    x86_alu_immediate(&e->code, operation, bits, in_register(r), immediate);
  else
    x86_alu(&e->code, operation, bits, r, in_register(value_read(e, other, RCX)));
}

static void emit_alu(emitter *e, LLVMValueRef instruction, alu_operation operation, unsigned bits) {
  if (bits == 1 && (operation == ALU_ADD || operation == ALU_SUB)) operation = ALU_XOR;
  apply(e, operation, MAX(bits, 32), result_from(e, instruction, first(instruction)),
        second(instruction));
}

static void emit_shift(emitter *e, LLVMValueRef instruction, int digit, unsigned bits) {
  int r = result_from(e, instruction, first(instruction));
  if (bits < 32 && digit != DIGIT_SHL)
    x86_extend(&e->code, r, r, bits, digit == DIGIT_SAR && bits > 1);
  int32_t count = 0;
  if (is_immediate(e, second(instruction), &count)) {
    x86_shift_immediate(&e->code, digit, MAX(bits, 32), r, (unsigned)count);
    return;
  }
  value_read_into(e, second(instruction), RCX);
  x86(&e->code, OP_SHIFT, MAX(bits, 32), digit, in_register(r));
}

static void emit_division(emitter *e, LLVMValueRef instruction, unsigned bits, bool is_signed,
                          int part) {
  enum { SPREAD_SIGN = 0x99, SPREAD_SIGN_WIDE = 0x9948 };
  int r = result_fresh(e, instruction);
  x86_extend(&e->code, RAX, value_read(e, first(instruction), RAX), bits, is_signed);
  x86_extend(&e->code, RCX, value_read(e, second(instruction), RCX), bits, is_signed);
  if (is_signed)
    x86_raw(&e->code, bits == 64 ? SPREAD_SIGN_WIDE : SPREAD_SIGN, bits == 64 ? 2 : 1);
  else
    x86_move_immediate(&e->code, RDX, 0);
  x86(&e->code, OP_DIVIDE, MAX(bits, 32), is_signed ? DIGIT_IDIV : DIGIT_DIV, in_register(RCX));
  x86_move(&e->code, r, part);
  decline_if(e, bits == 1);
}

static void emit_float(emitter *e, LLVMValueRef instruction, uint32_t opcode, unsigned bits) {
  int r = result_from(e, instruction, first(instruction));
  x86(&e->code, x86_scalar(opcode, bits), 32, r,
      in_register(value_read(e, second(instruction), XMM15)));
}

static void emit_negation(emitter *e, LLVMValueRef instruction, unsigned bits) {
  int r = result_from(e, instruction, first(instruction));
  x86_move_immediate(&e->code, XMM15, (int64_t)(UINT64_C(1) << (bits - 1)));
  x86(&e->code, OP_XORPS, 32, r, in_register(XMM15));
}

condition_code emit_comparison(emitter *e, LLVMValueRef comparison) {
  static const condition_code codes[] = {IF_EQUAL, IF_NOT_EQUAL,  IF_ABOVE,   IF_NOT_BELOW,
                                         IF_BELOW, IF_NOT_ABOVE,  IF_GREATER, IF_NOT_LESS,
                                         IF_LESS,  IF_NOT_GREATER};
  LLVMIntPredicate predicate = LLVMGetICmpPredicate(comparison);
  unsigned bits = value_bits(e, first(comparison));
  decline_if(e, bits == 1 && predicate >= LLVMIntSGT);
  apply(e, ALU_CMP, MAX(bits, 8), value_read(e, first(comparison), RAX), second(comparison));
  return codes[predicate - LLVMIntEQ];
}

static void set_if(emitter *e, condition_code code, int r) {
  x86(&e->code, OP_SET | code, 8, 0, in_register(r));
}

static void emit_integer_test(emitter *e, LLVMValueRef instruction) {
  int r = result_fresh(e, instruction);
  set_if(e, emit_comparison(e, instruction), r);
}

/* An unordered comparison sets the flags for below, equal and parity. */
static void emit_float_test(emitter *e, LLVMValueRef instruction) {
  static const struct {
    condition_code code;
    bool swapped;
  } tests[] = {[LLVMRealOEQ] = {IF_EQUAL, false},     [LLVMRealOGT] = {IF_ABOVE, false},
               [LLVMRealOGE] = {IF_NOT_BELOW, false}, [LLVMRealOLT] = {IF_ABOVE, true},
               [LLVMRealOLE] = {IF_NOT_BELOW, true},  [LLVMRealONE] = {IF_NOT_EQUAL, false},
               [LLVMRealORD] = {IF_NO_PARITY, false}, [LLVMRealUNO] = {IF_PARITY, false},
               [LLVMRealUEQ] = {IF_EQUAL, false},     [LLVMRealUGT] = {IF_BELOW, true},
               [LLVMRealUGE] = {IF_NOT_ABOVE, true},  [LLVMRealULT] = {IF_BELOW, false},
               [LLVMRealULE] = {IF_NOT_ABOVE, false}, [LLVMRealUNE] = {IF_NOT_EQUAL, false}};
  LLVMRealPredicate predicate = LLVMGetFCmpPredicate(instruction);
  if (predicate == LLVMRealPredicateFalse || predicate == LLVMRealPredicateTrue) {
    result_constant(e, instruction, predicate == LLVMRealPredicateTrue);
    return;
  }
  int r = result_fresh(e, instruction);
  int left = value_read(e, LLVMGetOperand(instruction, tests[predicate].swapped), XMM14);
  int right = value_read(e, LLVMGetOperand(instruction, !tests[predicate].swapped), XMM15);
  x86(&e->code, OP_UCOMIS, value_bits(e, first(instruction)) == 64 ? 16 : 32, left,
      in_register(right));
  set_if(e, tests[predicate].code, r);
  if (predicate != LLVMRealOEQ && predicate != LLVMRealUNE) return;
  set_if(e, predicate == LLVMRealOEQ ? IF_NO_PARITY : IF_PARITY, RAX);
  x86_alu(&e->code, predicate == LLVMRealOEQ ? ALU_AND : ALU_OR, 8, r, in_register(RAX));
}

static void emit_select(emitter *e, LLVMValueRef instruction) {
  int r = result_fresh(e, instruction);
  value_read_into(e, LLVMGetOperand(instruction, 2), RDX);
  value_read_into(e, second(instruction), RCX);
  int condition = value_read(e, first(instruction), RAX);
  x86(&e->code, OP_TEST_BYTE, 8, condition, in_register(condition));
  x86(&e->code, OP_CMOV | IF_NOT_EQUAL, 64, RDX, in_register(RCX));
  x86_move(&e->code, r, RDX);
}

static void emit_resize(emitter *e, LLVMValueRef instruction, unsigned bits, bool is_signed) {
  unsigned from = value_bits(e, first(instruction));
  int r = result_from(e, instruction, first(instruction));
  if (bits > from) x86_extend(&e->code, r, r, from, is_signed);
  if (bits == 1) x86_alu_immediate(&e->code, ALU_AND, 32, in_register(r), 1);
}

static float unsigned_to_float(uint64_t n) { return (float)n; }
static double unsigned_to_double(uint64_t n) { return (double)n; }
static uint64_t float_to_unsigned(float x) { return (uint64_t)x; }
static uint64_t double_to_unsigned(double x) { return (uint64_t)x; }

static void emit_to_float(emitter *e, LLVMValueRef instruction, unsigned bits, bool is_signed) {
  unsigned from = value_bits(e, first(instruction));
  if (!is_signed && from == 64) {
    emit_helper_call(e, instruction, 1,
                     bits == 64 ? (uintptr_t)unsigned_to_double : (uintptr_t)unsigned_to_float, 0);
    return;
  }
  int r = result_fresh(e, instruction);
  x86_extend(&e->code, RAX, value_read(e, first(instruction), RAX), from, is_signed);
  x86(&e->code, OP_XORPS, 32, r,
      in_register(r)); /* or it would wait for the register's last value */
  x86(&e->code, x86_scalar(OP_INT_TO_FLOAT, bits), 64, r, in_register(RAX));
}

static void emit_to_integer(emitter *e, LLVMValueRef instruction, unsigned bits, bool is_signed) {
  unsigned from = value_bits(e, first(instruction));
  decline_if(e, bits == 1);
  if (!is_signed && bits == 64) {
    emit_helper_call(e, instruction, 1,
                     from == 64 ? (uintptr_t)double_to_unsigned : (uintptr_t)float_to_unsigned, 0);
    return;
  }
  int r = result_fresh(e, instruction);
  unsigned width = bits == 64 || (bits == 32 && !is_signed) ? 64 : 32;
  x86(&e->code, x86_scalar(OP_FLOAT_TO_INT, from), width, r,
      in_register(value_read(e, first(instruction), XMM15)));
}

static void add_scaled(emitter *e, int r, LLVMValueRef index, uint64_t stride) {
  unsigned bits = value_bits(e, index);
  int scaled = value_read(e, index, RAX);
  if (bits < 64) {
    x86_extend(&e->code, RAX, scaled, bits, true);
    scaled = RAX;
  }
  decline_if(e, stride > INT32_MAX);
  if (stride != 1 && stride != 2 && stride != 4 && stride != 8) {
    x86(&e->code, OP_IMUL_IMMEDIATE, 64, RAX, in_register(scaled));
    x86_raw(&e->code, stride, sizeof(int32_t));
    scaled = RAX;
    stride = 1;
  }
  x86(&e->code, OP_LEA, 64, r, (operand){true, r, scaled, (unsigned)__builtin_ctzll(stride), 0});
}

static void emit_address(emitter *e, LLVMValueRef instruction) {
  LLVMTargetDataRef layout = e->program->layout;
  LLVMTypeRef type = LLVMGetGEPSourceElementType(instruction);
  uint64_t offset = 0;
  int r = NO_REGISTER;
  for (unsigned i = 1, n = (unsigned)LLVMGetNumOperands(instruction); i < n; i++) {
    LLVMValueRef index = LLVMGetOperand(instruction, i);
    int64_t number = 0;
    bool constant = value_bits(e, index) > 1 && value_is_constant(e, index, &number);
    if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
      offset += LLVMOffsetOfElement(layout, type, (unsigned)number);
      type = LLVMStructGetTypeAtIndex(type, (unsigned)number);
      continue;
    }
    if (i > 1) type = LLVMGetElementType(type);
    uint64_t stride = LLVMABISizeOfType(layout, type);
    offset += (uint64_t)number * stride;
    if (constant) continue;
    if (r == NO_REGISTER) r = result_from(e, instruction, first(instruction));
    add_scaled(e, r, index, stride);
  }
  decline_if(e, !fits_32_bits((int64_t)offset));
  if (r == NO_REGISTER)
    result_offset(e, instruction, first(instruction), (int64_t)offset);
  else
    value_state(e, instruction)->offset = (int64_t)offset;
}

static void emit_load(emitter *e, LLVMValueRef instruction, unsigned bits) {
  int r = result_fresh(e, instruction);
  x86_load(&e->code, r, bits, value_target(e, first(instruction), RAX));
}

static void emit_store(emitter *e, LLVMValueRef instruction) {
  unsigned bits = value_bits(e, first(instruction));
  decline_if(e, LLVMGetOrdering(instruction) == LLVMAtomicOrderingSequentiallyConsistent);
  operand to = value_target(e, second(instruction), RCX);
  int32_t immediate = 0;
  if (!is_immediate(e, first(instruction), &immediate)) {
    x86_store(&e->code, value_read(e, first(instruction), RAX), bits, to);
    return;
  }
  x86(&e->code, bits <= 8 ? OP_STORE_IMMEDIATE_BYTE : OP_STORE_IMMEDIATE, bits <= 8 ? 32 : bits, 0,
      to);
  x86_raw(&e->code, (uint32_t)immediate, CLAMP(bits / 8, 1, 4));
}

static void emit_multiplication(emitter *e, LLVMValueRef instruction, unsigned bits) {
  int r = result_from(e, instruction, first(instruction));
  x86(&e->code, OP_IMUL, MAX(bits, 32), r, in_register(value_read(e, second(instruction), RCX)));
}

static void emit_float_resize(emitter *e, LLVMValueRef instruction) {
  int r = result_from(e, instruction, first(instruction));
  x86(&e->code, x86_scalar(OP_FLOAT_RESIZE, value_bits(e, first(instruction))), 32, r,
      in_register(r));
}

void emit_operation(emitter *e, LLVMValueRef instruction) {
  LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  if (emit_pair_operation(e, instruction)) return;
  unsigned bits = opcode == LLVMStore ? 0 : value_bits(e, instruction);
  if (decline_if(e, opcode != LLVMLoad && is_vector(instruction))) return;
  switch (opcode) {
  case LLVMLoad: emit_load(e, instruction, bits); break;
  case LLVMStore: emit_store(e, instruction); break;
  case LLVMAlloca: emit_alloca(e, instruction); break;
  case LLVMGetElementPtr: emit_address(e, instruction); break;
  case LLVMICmp: emit_integer_test(e, instruction); break;
  case LLVMFCmp: emit_float_test(e, instruction); break;
  case LLVMSelect: emit_select(e, instruction); break;
  case LLVMAdd: emit_alu(e, instruction, ALU_ADD, bits); break;
  case LLVMSub: emit_alu(e, instruction, ALU_SUB, bits); break;
  case LLVMAnd: emit_alu(e, instruction, ALU_AND, bits); break;
  case LLVMOr: emit_alu(e, instruction, ALU_OR, bits); break;
  case LLVMXor: emit_alu(e, instruction, ALU_XOR, bits); break;
  case LLVMMul: emit_multiplication(e, instruction, bits); break;
  case LLVMShl: emit_shift(e, instruction, DIGIT_SHL, bits); break;
  case LLVMLShr: emit_shift(e, instruction, DIGIT_SHR, bits); break;
  case LLVMAShr: emit_shift(e, instruction, DIGIT_SAR, bits); break;
  case LLVMUDiv:
  case LLVMSDiv: emit_division(e, instruction, bits, opcode == LLVMSDiv, RAX); break;
  case LLVMURem:
  case LLVMSRem: emit_division(e, instruction, bits, opcode == LLVMSRem, RDX); break;
  case LLVMFAdd: emit_float(e, instruction, OP_FLOAT_ADD, bits); break;
  case LLVMFSub: emit_float(e, instruction, OP_FLOAT_SUB, bits); break;
  case LLVMFMul: emit_float(e, instruction, OP_FLOAT_MUL, bits); break;
  case LLVMFDiv: emit_float(e, instruction, OP_FLOAT_DIV, bits); break;
  case LLVMFRem:
    emit_helper_call(e, instruction, 2, bits == 64 ? (uintptr_t)fmod : (uintptr_t)fmodf, 0);
    break;
  case LLVMFNeg: emit_negation(e, instruction, bits); break;
  case LLVMZExt:
  case LLVMSExt:
  case LLVMTrunc:
  case LLVMPtrToInt:
  case LLVMPtrToAddr:
  case LLVMIntToPtr:
  case LLVMBitCast:
  case LLVMFreeze: emit_resize(e, instruction, bits, opcode == LLVMSExt); break;
  case LLVMSIToFP:
  case LLVMUIToFP: emit_to_float(e, instruction, bits, opcode == LLVMSIToFP); break;
  case LLVMFPToSI:
  case LLVMFPToUI: emit_to_integer(e, instruction, bits, opcode == LLVMFPToSI); break;
  case LLVMFPExt:
  case LLVMFPTrunc: emit_float_resize(e, instruction); break;
  default: e->unsupported = true;
  }
}
