/* culprits.h: a run has many candidates in it. When it goes wrong, further runs with fewer of them
 * find those to blame, so that the others keep their experiments. */
#pragma once

#include "collect/round.h"

/* Gives each culprit's record its outcome, and its slot to the reference. A failure that does not
 * come again is nobody's. */
bool culprits_remove(laboratory *lab, experiments *all, unsigned count, GError **error);
