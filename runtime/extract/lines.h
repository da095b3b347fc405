/* lines.h: a unit's debug info: function names and source lines. It is built afresh, because the
 * program's own would drag the description of the whole program into each unit. */
#pragma once

#include "runtime/extract/unit.h"

void lines_start(unit *u);
void lines_describe_function(unit *u, LLVMValueRef source, LLVMValueRef copy);

/* For a copy of an instruction that is already in its function. */
void lines_locate(unit *u, LLVMValueRef source, LLVMValueRef copy);
