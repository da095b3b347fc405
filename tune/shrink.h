/* shrink.h: takes from each champion the edits, and then the steps, that do not matter: those
 * without which the code is the same or, where a rig cannot see code, the score is no worse. It can
 * stop at any point. A plan that will serve unseen functions keeps its steps. */
#pragma once

#include "tune/contest.h"

/* `contests` has an entry for each of the rig's targets. Fails as the rig does. */
bool shrink_champions(rig *r, contest *const *contests, const budget *b, GError **error);
