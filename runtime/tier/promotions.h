/* promotions.h: code moves up when the time that this is expected to save exceeds what compiling it
 * costs, and the best bargain goes first. */
#pragma once

#include "runtime/tier/heat.h"
#include "runtime/tier/profiles.h"

typedef struct {
  order order;
  double profit; /* saving over cost */
} promotion;

/* The order for the function or loop at that hotness. */
order promotion_order(const heat_map *map, const heat *h, int loop, double hotness_ms);

/* Refills `queue` with the promotions that are due, the most profitable last. `earlier` has the
 * standings from earlier runs. */
void promotions_find(heat_map *map, const standing *earlier, GArray *queue);
