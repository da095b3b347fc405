/* pool.h: a range of the shared space whose blocks can be given back. A free page holds no memory,
 * and the lowest block that fits is taken, so what is in use stays close together. */
#pragma once

#include "runtime/space.h"

typedef struct {
  GArray *free; /* of arena, by address; no two touch */
} pool;

pool pool_over(arena range);

/* Zeroed memory that starts on a granule; empty if there is no room. */
arena pool_take(pool *p, size_t size);

/* Gives back what has not been allocated from `rest`, which ends the block. */
void pool_trim(pool *p, arena *block, arena rest);

void pool_give(pool *p, arena block);
