/* constants.h: the values of LLVM constants, once every global has its address. Doing this by hand
 * costs a small fraction of what emitting and linking an object file for the data would. */
#pragma once

#include "runtime/load/program.h"

/* A label's address is a small number that is the same in every version of its function. */
uint64_t constant_label_number(const program *p, LLVMBasicBlockRef label);

/* The value of a pointer or an integer of up to 64 bits. */
uint64_t constant_value(const program *p, LLVMValueRef constant);

/* Writes any constant to zeroed memory. */
void constant_write(const program *p, LLVMValueRef constant, uint8_t *to);
