/* step_effects.h: what each step costs and gains over a whole corpus. All steps are fitted at once,
 * by least squares on the differences between trials of the same function, so that a step is not
 * credited with the work of those that happened to be dropped with it. Steps that were only ever
 * dropped together share their effect. */
#pragma once

#include "train/corpus.h"

typedef struct {
  double compile_added, run_saved; /* as shares of -O2's times; NaN where it was never dropped */
  unsigned functions;              /* that were tried without it */
} step_effect;

void step_effects_fit(const corpus *data, step_effect effects[STEP_COUNT]);
