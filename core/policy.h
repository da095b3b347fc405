/* policy.h: a policy decides which plan a function gets. The runtime knows policies by this
 * interface alone. Choosing cannot fail, and may happen in any process forked after creation. */
#pragma once

#include "core/feature.h"
#include "core/plan.h"

typedef struct {
  const features *features;
  unsigned level;       /* LEVEL_WARM to LEVEL_TOP */
  double hotness_ms;    /* how long the function is expected to run yet, as -O2 code */
  const char *function; /* its name, or NULL */
} policy_query;

typedef struct {
  plan plan;
  double compile_ms; /* predicted */
  double slowdown;   /* predicted run time over that of -O2 code */
} policy_choice;

typedef struct policy policy;
struct policy {
  policy_choice (*choose)(policy *self, const policy_query *query);
  void (*free)(policy *self);
  uint64_t identity; /* equal for policies that choose alike; 0 where that cannot be known */
};

void policy_free(policy *p);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(policy, policy_free)

/* A policy that gives every function the same plan. */
policy *policy_new_constant(const plan *p);

/* A rough prediction from size alone, for policies that have no better one. */
policy_choice policy_estimate(const plan *p, const features *vector);
