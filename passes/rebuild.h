/* rebuild.h: the steps of copying IR into another module of the same context that the C API lacks.
 */
#pragma once

#include <llvm-c/Core.h>

/* Inserts a clone that still has the source's operands. A phi comes without incoming edges, since
 * the C API cannot change their blocks. */
LLVMValueRef rebuild_instruction(LLVMBuilderRef builder, LLVMValueRef source);

/* A constant expression or aggregate, with other operands. If all are constants, so is the result;
 * otherwise the builder inserts an instruction. A shuffle stays as it is. */
LLVMValueRef rebuild_constant(LLVMBuilderRef builder, LLVMValueRef old, LLVMValueRef *operands);
