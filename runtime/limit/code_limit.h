/* code_limit.h: optimised code in memory never exceeds the limit, and retired code counts until it
 * is freed. New code that an eviction policy finds no room for is dropped. The one exception is a
 * function that has no baseline, since it compiles only with optimisation. */
#pragma once

#include "adapt/eviction.h"
#include "runtime/tier/heat.h"

/* Becomes the engine's keeper, before the compiler's process starts. Borrows `measured`, and
 * `recorded`, which may be NULL as for eviction_new. */
void code_limit_start(engine *e, size_t limit_bytes, eviction_kind kind, const trace *recorded,
                      const heat_map *measured);
