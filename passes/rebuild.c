#include "passes/rebuild.h"

LLVMValueRef rebuild_instruction(LLVMBuilderRef builder, LLVMValueRef source) {
  if (!LLVMIsAPHINode(source)) {
    LLVMValueRef clone = LLVMInstructionClone(source);
    LLVMInsertIntoBuilder(builder, clone);
    return clone;
  }
  LLVMValueRef phi = LLVMBuildPhi(builder, LLVMTypeOf(source), "");
  if (LLVMCanValueUseFastMathFlags(source)) LLVMSetFastMathFlags(phi, LLVMGetFastMathFlags(source));
  return phi;
}

LLVMValueRef rebuild_constant(LLVMBuilderRef builder, LLVMValueRef old, LLVMValueRef *operands) {
  unsigned count = (unsigned)LLVMGetNumOperands(old);
  LLVMTypeRef type = LLVMTypeOf(old);
  if (LLVMIsAConstantArray(old)) return LLVMConstArray2(LLVMGetElementType(type), operands, count);
  if (LLVMIsAConstantStruct(old)) return LLVMConstNamedStruct(type, operands, count);
  if (LLVMIsAConstantVector(old)) return LLVMConstVector(operands, count);
  LLVMOpcode opcode = LLVMGetConstOpcode(old);
  switch (opcode) {
  case LLVMGetElementPtr:
    return LLVMBuildGEPWithNoWrapFlags(builder, LLVMGetGEPSourceElementType(old), operands[0],
                                       operands + 1, count - 1, "", LLVMGEPGetNoWrapFlags(old));
  case LLVMExtractElement: return LLVMBuildExtractElement(builder, operands[0], operands[1], "");
  case LLVMInsertElement:
    return LLVMBuildInsertElement(builder, operands[0], operands[1], operands[2], "");
  case LLVMShuffleVector: return old;
  default:
    return count == 1 ? LLVMBuildCast(builder, opcode, operands[0], type, "")
                      : LLVMBuildBinOp(builder, opcode, operands[0], operands[1], "");
  }
}
