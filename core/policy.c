#include "core/policy.h"

typedef struct {
  policy base;
  plan plan;
} constant_policy;

void policy_free(policy *p) {
  if (p) p->free(p);
}

policy_choice policy_estimate(const plan *p, const features *vector) {
  static const double SETUP_MS = 1.5, O2_MS_AN_INSTRUCTION = 0.03, LEANEST_SHARE = 0.15;
  static const double UNOPTIMISED_SLOWDOWN = 2.5;
  double kept = (double)__builtin_popcountll(p->modifier) / (double)STEP_COUNT;
  double o2_ms = SETUP_MS + O2_MS_AN_INSTRUCTION * vector->value[FEATURE_INSTRUCTIONS];
  return (policy_choice){.plan = *p,
                         .compile_ms = o2_ms * (LEANEST_SHARE + (1 - LEANEST_SHARE) * kept),
                         .slowdown = p->codegen_level ? 1 : UNOPTIMISED_SLOWDOWN};
}

static policy_choice choose_constant(policy *self, const policy_query *query) {
  return policy_estimate(&((constant_policy *)self)->plan, query->features);
}

static void free_constant(policy *self) { g_free(self); }

policy *policy_new_constant(const plan *p) {
  constant_policy *constant = g_new(constant_policy, 1);
  *constant = (constant_policy){{choose_constant, free_constant, ~plan_identity(p)}, *p};
  return &constant->base;
}
