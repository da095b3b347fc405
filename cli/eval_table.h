/* eval_table.h: an evaluation as text: a block for each program, then the geometric means. */
#pragma once

#include "bench/evaluation.h"

/* Shows the metrics from `first` to `last`. Warns on stderr of means that are within the noise. */
void eval_table_print(const evaluation *e, metric first, metric last);
