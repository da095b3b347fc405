/* attributes.h: the attributes of a unit's functions. Every version of a function is compiled for
 * the same CPU features, so all agree on how vectors are passed. */
#pragma once

#include "runtime/extract/unit.h"

void attribute_add(LLVMValueRef function, const char *name, uint64_t value);
void attribute_remove(LLVMValueRef function, const char *name);

/* Gives a declaration what callers need to know of `source`. */
void attributes_declare(unit *u, LLVMValueRef source, LLVMValueRef declaration);

/* Gives a copy those of `source`, without optnone, and with the host's CPU for a generic one. */
void attributes_define(unit *u, LLVMValueRef source, LLVMValueRef copy);

/* Gives a function made of part of `whole` those that hold for any part. */
void attributes_inherit(LLVMValueRef whole, LLVMValueRef part);
