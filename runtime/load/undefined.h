/* undefined.h: a program that needs a symbol which nothing defines is refused before it starts. One
 * that only mentions it in dead code runs, as it would when built with optimisation. */
#pragma once

#include "passes/compiler.h"
#include "runtime/load/program.h"

/* Binds the symbols that the linker provides, then checks the rest. */
bool undefined_resolve(program *p, compiler *c, GError **error);
