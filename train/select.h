/* select.h: from what the user asked for to a policy. */
#pragma once

#include "core/policy.h"

/* All zero asks for the embedded model. The policy copies what it needs. */
typedef struct {
  const char *plan;         /* learned (or NULL), fixed, or what plan_parse() reads */
  const char *model;        /* a path, or NULL for the embedded model */
  double balance;           /* 0 for the model's own */
  const char *model_server; /* the folder of a server's pipes, or NULL */
} policy_options;

policy *policy_select(const policy_options *options, GError **error);
