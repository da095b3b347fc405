/* burst.h: profiles optimised code afresh, by sending one function and the callees that it could
 * import back to the baseline for a moment. Their optimised code stays, and is used again after.
 * Where the behaviour has changed, the new counts replace the old. */
#pragma once

#include "runtime/tier/heat.h"

typedef struct burst burst;

/* NULL if the function could get stuck in the baseline for longer than the answer is worth. */
burst *burst_new(heat_map *map, uint32_t function);

/* Whether the counters are running for the burst's sake, so that nothing else may go by them. */
bool burst_is_counting(const burst *b);

/* Moves the burst on. Returns how many ms may pass before the next call, or 0 once it is over. */
double burst_advance(burst *b);

/* Ends it, early if need be. Returns an array of uint32_t: the functions whose code is now out of
 * date, the first among them if any is. */
GArray *burst_end(burst *b);
