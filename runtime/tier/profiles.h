/* profiles.h: between a profile and a running engine. */
#pragma once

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
