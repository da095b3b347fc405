/* profiles.h: between a profile or trace and a running engine. */
#pragma once

#include "adapt/trace.h"
#include "core/profile.h"
#include "runtime/engine.h"

typedef struct {
  unsigned level;
  double hotness_ms;
} standing;

/* Gives each function in the profile its counters, and its standing in an array with room for all.
 * Returns how many of the profile's functions the program has. */
size_t profiles_apply(engine *e, GVariant *profile, standing *standings);

/* A floating profile of the functions that have counters or a level. */
GVariant *profiles_capture(engine *e, const standing *standings);

/* A trace with the program's functions, in their order, and no interval. */
trace *profiles_empty_trace_new(const engine *e);
