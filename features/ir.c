#include "features/ir.h"

#include <string.h>

const char *ir_name(LLVMValueRef value) {
  size_t length = 0;
  const char *name = LLVMGetValueName2(value, &length);
  return length ? name : "";
}

bool ir_is_call(LLVMValueRef instruction) {
  LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  return opcode == LLVMCall || opcode == LLVMInvoke || opcode == LLVMCallBr;
}

LLVMValueRef ir_callee(LLVMValueRef instruction) {
  return ir_is_call(instruction) ? LLVMIsAFunction(LLVMGetCalledValue(instruction)) : NULL;
}

bool ir_is_indirect_call(LLVMValueRef instruction) {
  if (!ir_is_call(instruction)) return false;
  LLVMValueRef target = LLVMGetCalledValue(instruction);
  return !LLVMIsConstant(target) && !LLVMIsAInlineAsm(target);
}

const char *ir_intrinsic(LLVMValueRef instruction) {
  LLVMValueRef callee = ir_callee(instruction);
  return callee && LLVMGetIntrinsicID(callee) ? ir_name(callee) + strlen("llvm.") : "";
}

unsigned ir_attribute_kind(const char *name) {
  return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

bool ir_has_attribute(LLVMValueRef function, const char *name) {
  return LLVMGetEnumAttributeAtIndex(function, IR_FUNCTION_INDEX, ir_attribute_kind(name));
}

const char *ir_string_attribute(LLVMValueRef function, const char *name) {
  LLVMAttributeRef attribute =
      LLVMGetStringAttributeAtIndex(function, IR_FUNCTION_INDEX, name, (unsigned)strlen(name));
  unsigned length = 0;
  const char *value = attribute ? LLVMGetStringAttributeValue(attribute, &length) : NULL;
  return length ? value : "";
}

bool ir_is_local(LLVMValueRef global) {
  LLVMLinkage linkage = LLVMGetLinkage(global);
  return linkage == LLVMInternalLinkage || linkage == LLVMPrivateLinkage;
}

bool ir_is_static_alloca(LLVMValueRef value) {
  return LLVMIsAAllocaInst(value) && LLVMIsAConstantInt(LLVMGetOperand(value, 0)) &&
         !LLVMGetPreviousBasicBlock(LLVMGetInstructionParent(value));
}
