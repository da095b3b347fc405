/* breed.h: which recipes a contest tries next. Each is the leader with a few edits added or taken
 * back, chosen by what a regression over all entrants credits each edit with. */
#pragma once

#include "tune/contest.h"

typedef struct {
  GRand *dice;
  const GPtrArray *contests; /* whose leaders are worth borrowing from */
  bool passes_only;
  bool settling; /* it tries no new edits */
} breeder;

/* Whether it is neither an entrant nor among the target's attempts. */
bool recipe_is_new(const recipe *r, const contest *c, const rig_target *target);

/* Adds up to `count` attempts that the contest has not seen. */
void breed(const breeder *b, const contest *c, unsigned count, rig_target *target);
