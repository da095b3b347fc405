/* aliases.h: tells LLVM that no pointer leads to a variable that never escapes, which it could see
 * for itself only in the whole program. */
#pragma once

#include "runtime/extract/unit.h"

/* `pairs` has each instruction of a function, followed by its copy. */
void aliases_mark(unit *u, const GPtrArray *pairs);
