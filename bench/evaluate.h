/* evaluate.h: runs every contender on every case, round after round, each time in another order.
 * Every run's output and status are checked: against the case's checksum, or else against the
 * case's first run. A contender that goes wrong on a case gets a verdict and sits the rest out. */
#pragma once

#include "bench/evaluation.h"

typedef struct {
  const char *jitune; /* the program's absolute path */
  unsigned rounds;
  double limit_seconds;       /* for one command */
  bool ignore_output;         /* for programs that print times or addresses */
  const suite *profile_suite; /* cases for the earlier runs, matched by label; may be NULL */
  bool quiet;                 /* show no progress */
} evaluate_options;

/* Fails where jitune refuses a program, plan or model. An interruption after the first round gives
 * the rounds that were completed. */
evaluation *evaluate(const suite *s, GArray *contenders, const evaluate_options *options,
                     GError **error);

/* Adds hello world, as bitcode in `folder`, to the suite. */
bool suite_add_hello_world(suite *s, const char *folder, GError **error);
