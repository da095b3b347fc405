/* effect.h: what one step does to one function. It comes from pairs of trials that differ in that
 * step alone or, lacking those, from trials whose other steps were drawn at random. */
#pragma once

#include "train/corpus.h"

/* Means over the trials that were compared. Their modifiers mean nothing. */
typedef struct {
  member with, without;
} effect;

/* False where the function's trials do not show the step's effect. */
bool effect_of(const subject *s, step which, effect *result);

/* Back-end steps do nothing without the optimising back end: this clears their bits then. */
modifier modifier_effective(modifier m);
