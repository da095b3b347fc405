/* export.h: what a model learned, in forms that work without jitune. Free results with g_free. */
#pragma once

#include "train/model.h"

/* The best fixed plan of a level or, for LEVEL_BASELINE, the best single plan for all levels. A
 * plan that is pinned to all functions comes first. It borrows from the model. */
pin export_best(const model *m, unsigned level);

/* False if the function has no pin. Of several, levels 1 to 3 get the leanest, the middle and the
 * fastest one, and LEVEL_BASELINE the fastest. */
bool export_pinned(const model *m, const char *function, unsigned level, pin *result);

/* A C source file with one function that gives the same modifiers as a model of rules. NULL for
 * another learner's model, which `name` names in the message. */
char *export_rules_new(const model *m, const char *name, GError **error);
