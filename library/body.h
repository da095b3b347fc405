/* body.h: a function's body passes between functions of one type and one context. Its operands
 * still name the globals of the module that it came from. */
#pragma once

#include <glib.h>
#include <llvm-c/Core.h>
#include <stdbool.h>

/* Whether there are blocks, each with its terminator. */
bool body_is_complete(LLVMValueRef function);

/* Whether the linker may put another definition, of another meaning, in this one's place. */
bool global_is_replaceable(LLVMValueRef global);

/* Replaces the calling convention and the attributes of `to`. */
void body_copy_attributes(LLVMValueRef from, LLVMValueRef to);

/* Each of these gives `to`, which has no blocks, the body with its attributes, metadata,
 * personality and collector. A move keeps debug records and the addresses of labels. */
void body_move(LLVMValueRef from, LLVMValueRef to);

/* Returns a map from the instructions of `from` to their copies. */
GHashTable *body_copy(LLVMValueRef from, LLVMValueRef to);
