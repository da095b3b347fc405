/* jit_rig.h: a rig whose targets are a program's hottest functions, and the rest as one, timed in a
 * laboratory. That lives in a child process, so whatever happens there, the search is safe. */
#pragma once

#include "core/job.h"
#include "tune/rig.h"

typedef struct {
  double horizon_ms;
  GVariant *profile;        /* of an ordinary run, so that units are like those that users get */
  const char *const *named; /* functions that stay targets of their own, even if they seem cooler */
} jit_rig_options;

/* NULL without an error if the budget ran out. */
rig *jit_rig_new(const job *j, const jit_rig_options *options, const budget *b, GError **error);
