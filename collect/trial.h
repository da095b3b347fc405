/* trial.h: one run of the program, in a fork of the engine's process. That process never runs the
 * program itself, so every trial starts from the same state and finds all the code compiled so far.
 */
#pragma once

#include "core/record.h"
#include "runtime/engine.h"

typedef struct {
  int status; /* as wait gives it */
  bool hung;
  uint64_t output_hash;
  double wall_ms;
} trial;

/* Unless an earlier run had threads, it keeps to one CPU, another for each lane. */
enum { ANY_LANE = -1 };
bool trial_run(engine *e, tiering *t, const job *j, double limit_ms, int lane, trial *result,
               GError **error);

/* Ignores the output if `expected` has no hash. */
outcome trial_judge(const trial *result, const trial *expected);
