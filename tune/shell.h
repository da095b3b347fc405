/* shell.h: one run of the user's command with one plan, which reaches it in the environment and
 * never as part of the command's text. */
#pragma once

#include "tune/method.h"

typedef struct {
  double cost; /* lower is better; NaN if the run went wrong */
  double wall_ms;
  char sha256[65]; /* of its output; empty where that is not to be compared */
  char failure[400];
} shell_result;

/* `expected` is the result of a run that was right, or NULL. */
bool shell_run(const tuning *t, const plan *p, const shell_result *expected, shell_result *result,
               GError **error);
