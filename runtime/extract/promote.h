/* promote.h: an indirect call that nearly always takes one target becomes a test of the pointer and
 * a direct call, with the indirect call kept for any other target. */
#pragma once

#include "runtime/extract/copy.h"

/* The function that the site is worth promoting to, or NULL. */
symbol *promote_target(copy *c, const call_site *site);

/* Returns the new, direct call. */
LLVMValueRef promote_call(unit *u, LLVMValueRef call, const symbol *target);
