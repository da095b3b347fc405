/* ir.h: small questions about LLVM IR that the C API has no single call for. None changes the IR.
 */
#pragma once

#include <llvm-c/Core.h>
#include <stdbool.h>

#define FOR_EACH_FUNCTION(f, module) \
  for (LLVMValueRef f = LLVMGetFirstFunction(module); (f); (f) = LLVMGetNextFunction(f))
#define FOR_EACH_BLOCK(b, function) \
  for (LLVMBasicBlockRef b = LLVMGetFirstBasicBlock(function); (b); (b) = LLVMGetNextBasicBlock(b))
#define FOR_EACH_INSTRUCTION(i, block) \
  for (LLVMValueRef i = LLVMGetFirstInstruction(block); (i); (i) = LLVMGetNextInstruction(i))
#define FOR_EACH_USE(u, value) \
  for (LLVMUseRef u = LLVMGetFirstUse(value); (u); (u) = LLVMGetNextUse(u))

#define IR_FUNCTION_INDEX ((LLVMAttributeIndex)LLVMAttributeFunctionIndex)

/* Empty for an unnamed value. */
const char *ir_name(LLVMValueRef value);

bool ir_is_call(LLVMValueRef instruction);

/* The function that an instruction calls directly, or NULL. */
LLVMValueRef ir_callee(LLVMValueRef instruction);

bool ir_is_indirect_call(LLVMValueRef instruction);

/* The name, after "llvm.", of the intrinsic that an instruction calls; otherwise empty. */
const char *ir_intrinsic(LLVMValueRef instruction);

unsigned ir_attribute_kind(const char *name);
bool ir_has_attribute(LLVMValueRef function, const char *name);

/* The value of a function's string attribute; empty if it has none. */
const char *ir_string_attribute(LLVMValueRef function, const char *name);

bool ir_is_local(LLVMValueRef global);

/* Whether the value is an alloca of constant size in the entry block. */
bool ir_is_static_alloca(LLVMValueRef value);
