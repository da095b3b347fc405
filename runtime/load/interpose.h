/* interpose.h: as in a native link, shared libraries use the program's definition of a symbol that
 * they refer to, such as malloc or operator new. */
#pragma once

#include "runtime/guest/image.h"
#include "runtime/load/program.h"

/* The words to change in the libraries loaded so far, as interpositions. */
GArray *interpositions_new(const program *p);
