/* on_stack.h: whether hot baseline code is best replaced at its next call or in one of its loops.
 */
#pragma once

#include "runtime/tier/heat.h"

/* Sets `loop`, to NO_LOOP for the whole function, and `share` to that part's share of the
 * function's instructions. False if nothing would help yet. */
bool on_stack_choose(engine *e, heat *h, int *loop, double *share);

/* Makes later choices look only at what the baseline does from now on. */
void on_stack_forget(engine *e, heat *h);

/* Whether the loop's trips are so long that asking on each for newer code costs next to nothing. */
bool on_stack_affords_polling(program *p, uint32_t function, int loop);
