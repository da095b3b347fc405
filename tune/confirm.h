/* confirm.h: judges the tuned model by runs that had no part in choosing it. Rivals run side by
 * side in each round, so every ratio pairs runs that shared their noise. */
#pragma once

#include "tune/method.h"

enum { FEWEST_RUNS = 3 };

/* The last rival is the tuned model. Makes FEWEST_RUNS rounds, and more while the budget lasts, and
 * fills in the report's runs, comparisons and rejection. `better` is the best start if the tuned
 * model does not beat them all, and otherwise NULL. */
bool confirm(tuning *t, round_function *play, const GArray *rivals, const budget *b,
             const rival **better, GError **error);
