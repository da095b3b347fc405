#include "runtime/load/constants.h"

#include "features/ir.h"
#include "runtime/crash_guard.h"

#include <string.h>

uint64_t constant_label_number(const program *p, LLVMBasicBlockRef label) {
  if (!g_hash_table_contains(p->label_numbers, label)) {
    /* Labels that a computed goto can reach come first, to keep jump tables dense. */
    LLVMValueRef function = LLVMGetBasicBlockParent(label);
    size_t next = 1;
    FOR_EACH_BLOCK (block, function) {
      LLVMValueRef jump = LLVMIsAIndirectBrInst(LLVMGetBasicBlockTerminator(block));
      for (unsigned i = 0; jump && i < LLVMGetNumSuccessors(jump); i++)
        if (!g_hash_table_contains(p->label_numbers, LLVMGetSuccessor(jump, i)))
          g_hash_table_insert(p->label_numbers, LLVMGetSuccessor(jump, i), (void *)next++);
    }
    FOR_EACH_BLOCK (block, function)
      if (!g_hash_table_contains(p->label_numbers, block))
        g_hash_table_insert(p->label_numbers, block, (void *)next++);
  }
  return (uintptr_t)g_hash_table_lookup(p->label_numbers, label);
}

static uint64_t element_address(const program *p, LLVMValueRef expression) {
  uint64_t address = constant_value(p, LLVMGetOperand(expression, 0));
  LLVMTypeRef type = LLVMGetGEPSourceElementType(expression);
  for (unsigned i = 1, n = (unsigned)LLVMGetNumOperands(expression); i < n; i++) {
    LLVMValueRef operand = LLVMGetOperand(expression, i);
    uint64_t index = constant_value(p, operand);
    if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
      address += LLVMOffsetOfElement(p->layout, type, (unsigned)index);
      type = LLVMStructGetTypeAtIndex(type, (unsigned)index);
      continue;
    }
    if (i > 1) type = LLVMGetElementType(type);
    address += index * LLVMABISizeOfType(p->layout, type);
  }
  return address;
}

static uint64_t expression_value(const program *p, LLVMValueRef expression) {
  LLVMOpcode opcode = LLVMGetConstOpcode(expression);
  if (opcode == LLVMGetElementPtr) return element_address(p, expression);
  LLVMValueRef operand = LLVMGetOperand(expression, 0);
  uint64_t left = constant_value(p, operand);
  if (opcode == LLVMIntToPtr && LLVMIsAConstantInt(operand) &&
      LLVMGetIntTypeWidth(LLVMTypeOf(operand)) < 64)
    return LLVMConstIntGetZExtValue(operand);
  if (LLVMGetNumOperands(expression) == 1) return left;
  uint64_t right = constant_value(p, LLVMGetOperand(expression, 1));
  switch (opcode) {
  case LLVMAdd: return left + right;
  case LLVMSub: return left - right;
  case LLVMXor: return left ^ right;
  default: crash_guard_trip("an initialiser holds an expression that no linker can compute");
  }
}

uint64_t constant_value(const program *p, LLVMValueRef constant) {
  if (LLVMIsAConstantInt(constant))
    return (uint64_t)LLVMConstIntGetSExtValue(
        LLVMGetIntTypeWidth(LLVMTypeOf(constant)) <= 64
            ? constant
            : LLVMConstTrunc(constant, LLVMInt64TypeInContext(p->context)));
  if (LLVMIsAConstantExpr(constant)) return expression_value(p, constant);
  if (LLVMIsABlockAddress(constant))
    return constant_label_number(p, LLVMGetBlockAddressBasicBlock(constant));
  if (LLVMIsAGlobalObject(constant)) {
    const symbol *s = program_symbol(p, constant);
    return s ? s->address : 0;
  }
  /* An alias or a wrapper such as dso_local_equivalent; otherwise null or undefined. */
  return LLVMGetNumOperands(constant) ? constant_value(p, LLVMGetOperand(constant, 0)) : 0;
}

static void write_scalar(const program *p, LLVMValueRef constant, uint8_t *to) {
  LLVMTypeRef type = LLVMTypeOf(constant);
  unsigned bits = (unsigned)LLVMSizeOfTypeInBits(p->layout, type);
  if (LLVMIsAConstantFP(constant)) {
    type = LLVMIntTypeInContext(p->context, bits);
    constant = LLVMConstBitCast(constant, type);
  }
  for (unsigned done = 0; done < bits; done += 64) {
    uint64_t word = constant_value(p, constant);
    if (bits - done < 64) word &= (UINT64_C(1) << (bits - done)) - 1;
    memcpy(to + done / 8, &word, MIN(sizeof word, (bits - done + 7) / 8));
    if (bits - done <= 64 || !LLVMIsAConstantInt(constant)) break;
    LLVMBuilderRef folder = LLVMCreateBuilderInContext(p->context);
    constant = LLVMBuildLShr(folder, constant, LLVMConstInt(type, 64, false), "");
    LLVMDisposeBuilder(folder);
  }
}

/* A vector's elements are packed by their bits. */
static void write_vector(const program *p, LLVMValueRef constant, uint8_t *to) {
  LLVMTypeRef type = LLVMTypeOf(constant);
  size_t bits = LLVMSizeOfTypeInBits(p->layout, LLVMGetElementType(type));
  g_autofree uint8_t *bytes = g_malloc(bits / 8 + 1);
  for (unsigned i = 0; i < LLVMGetVectorSize(type); i++) {
    LLVMValueRef element = LLVMGetAggregateElement(constant, i);
    if (!element) crash_guard_trip("an initialiser holds a vector that no linker can compute");
    memset(bytes, 0, bits / 8 + 1);
    constant_write(p, element, bytes);
    for (size_t bit = 0, at = i * bits; bit < bits; bit++, at++)
      to[at / 8] |= (uint8_t)((bytes[bit / 8] >> bit % 8 & 1) << at % 8);
  }
}

void constant_write(const program *p, LLVMValueRef constant, uint8_t *to) {
  if (LLVMIsNull(constant) || LLVMIsUndef(constant)) return;
  if (LLVMIsAConstantDataSequential(constant)) {
    size_t size = 0;
    const char *bytes = LLVMGetRawDataValues(constant, &size);
    memcpy(to, bytes, size);
    return;
  }
  LLVMTypeRef type = LLVMTypeOf(constant);
  switch (LLVMGetTypeKind(type)) {
  case LLVMStructTypeKind:
    for (unsigned i = 0, n = LLVMCountStructElementTypes(type); i < n; i++)
      constant_write(p, LLVMGetOperand(constant, i), to + LLVMOffsetOfElement(p->layout, type, i));
    break;
  case LLVMArrayTypeKind: {
    size_t stride = LLVMABISizeOfType(p->layout, LLVMGetElementType(type));
    for (unsigned i = 0, n = (unsigned)LLVMGetNumOperands(constant); i < n; i++)
      constant_write(p, LLVMGetOperand(constant, i), to + i * stride);
    break;
  }
  case LLVMVectorTypeKind: write_vector(p, constant, to); break;
  default: write_scalar(p, constant, to);
  }
}
