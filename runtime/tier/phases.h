/* phases.h: re-optimises code whose behaviour has changed. Samples raise the suspicion at no cost
 * to the guest, a burst of counting confirms it, and the old code serves until the new is ready. */
#pragma once

#include "runtime/tier/heat.h"

typedef struct phases phases;

phases *phases_new(heat_map *map);

/* Returns how many ms may pass before the next call. */
double phases_tend(phases *p);

/* Whether the counters are being used for a burst, so that nothing else may go by them. */
bool phases_are_counting(const phases *p);

/* Ends any burst, before the counters are saved. */
void phases_stop(phases *p);
