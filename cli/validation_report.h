/* validation_report.h: what `train --cross-validate` prints. Both forms hold the same figures, and
 * JSON always has the details. `run_time` is the mean run time at which choosers are compared. */
#pragma once

#include "train/validate.h"

/* The details are each program's scores and the curves. */
void validation_print_table(const validation *v, double run_time, bool details);
void validation_print_json(const validation *v, double run_time);
