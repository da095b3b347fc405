/* imports.h: which callees are copied into a unit. Only the call sites worth it call the copy;
 * the rest, and all uses of its address, still mean the callee's stub. Copies are inlined before
 * the bulk of a plan runs, so no code is optimised twice. */
#pragma once

#include "runtime/extract/copy.h"
#include "runtime/extract/region.h"

/* Imports the always-inline callees that cannot be compiled on their own. */
void imports_add_required(copy *root);
bool imports_any_required(program *p, symbol *function);

/* Whether any caller could import a function of this shape. */
bool imports_could_take(const shape *s);

enum { SAMPLED_CALLEES = 4 };

typedef struct {
  double hotness_ms;
  uint32_t sampled_callees[SAMPLED_CALLEES]; /* ordinal + 1 of those seen running under the root */
} import_hints;

/* Imports the callees whose calls are expected to cost more than compiling them does, and turns
 * hot indirect calls into guarded direct ones. `within` is NULL for the whole function. Returns the
 * copies that a plan is free not to inline. */
GPtrArray *imports_add_profitable(copy *root, const double *counts, const region *within,
                                  const import_hints *hints);
