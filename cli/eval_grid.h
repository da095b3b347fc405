/* eval_grid.h: prints a study of code limits, with a row for each policy and a column for each
 * size. The contenders are those of bench/studies.h. */
#pragma once

#include "bench/evaluation.h"

void eval_grid_print(const evaluation *e, metric m);
