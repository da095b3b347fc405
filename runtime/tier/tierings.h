/* tierings.h: the ways to decide when a function is compiled, and at which level. Each lives for as
 * long as its process. */
#pragma once

#include "runtime/tier/heat.h"

/* Baseline first; hot functions and loops move up while the guest runs. `cache_folder` may be NULL.
 */
tiering *tiering_adaptive_new(heat_map *map, const char *cache_folder);

/* The functions that qualified in the profile are optimised before they first run, and the rest
 * stay baseline; all of them do if the profile is NULL. Fails if it fits no function. */
tiering *tiering_replay_new(engine *e, GVariant *profile, GError **error);

/* Every function is recompiled a few times with random modifiers, and loops are replaced, at points
 * that depend only on the seed. The guest waits. */
tiering *tiering_stress_new(uint64_t seed);

/* Everything stays baseline, and is recorded as a trace. */
tiering *tiering_tracing_new(engine *e);
