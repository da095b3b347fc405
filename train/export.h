/* export.h: what a model learned, in forms that work without jitune. Free results with g_free. */
#pragma once

#include "train/model.h"

/* The best fixed plan of a level or, for LEVEL_BASELINE, the best single plan for all levels. */
member export_best_fixed(const model *m, unsigned level);

/* A C source file with one function that gives the same modifiers as a model of rules. NULL for
 * another learner's model, which `name` names in the message. */
char *export_rules_new(const model *m, const char *name, GError **error);
