/* weights.h: the baseline's counts, as LLVM's branch weights. They cover only the start of a run,
 * so no edge is ever made to look impossible. */
#pragma once

#include "runtime/extract/copy.h"
#include "runtime/extract/region.h"

void weights_set(unit *u, LLVMValueRef branch, const double *weights, unsigned count);

/* Weighs each branch of the copy that ran often enough to tell. */
void weights_apply(copy *c, const double *counts);

/* Notes in the unit how often each block runs: `scale` times its count. `within` may be NULL. */
void weights_note_runs(copy *c, const double *counts, double scale, const region *within);
