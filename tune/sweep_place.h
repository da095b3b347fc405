/* sweep_place.h: where the sweep for the total runs. It has a header of its own because those of
 * collect/ and train/ use the same words for different things. */
#pragma once

#include "collect/gather.h"

struct sweep_place {
  sharding sharding;
  unsigned jobs;
};
