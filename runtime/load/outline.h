/* outline.h: the functions that a job's files define, as written. Nothing is linked against
 * libraries or run, so the files need not be a whole program. */
#pragma once

#include "core/error.h"
#include "core/feature.h"
#include "core/job.h"

typedef struct {
  char *name;
  features features; /* of the function alone */
} outlined_function;

/* Of outlined_function, in the order of the IR. */
GArray *outline_new(const job *j, GError **error);
