/* interpose.h: as in a native link, shared libraries use the program's definition of a symbol that
 * they refer to, such as malloc or operator new. */
#pragma once

/* Changes the libraries loaded so far, in a guest. It allocates nothing. */
void interpose_program(const void *loaded);
