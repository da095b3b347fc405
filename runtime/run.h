/* run.h: runs a program. The calling process becomes the guest, so the program has the process id,
 * descriptors and exit status to itself; compiling happens in processes that it cannot see. */
#pragma once

#include "adapt/eviction.h"
#include "core/job.h"
#include "core/policy.h"
#include "runtime/trigger/trigger.h"

typedef struct {
  policy *policy;
  const plan *user_plan; /* if the policy is a constant plan: checked before anything runs */
  const char *profile, *record_profile, *trace, *record_trace, *stats; /* paths, or NULL */
  trigger_rule rule;
  bool ignores_phases;
  size_t code_limit; /* 0 for none */
  eviction_kind eviction;
  bool stress;
  uint64_t stress_seed;
  bool no_cache, debug, perf_map, backtrace;
  bool policy_prints; /* it may warn on standard error */
} run_options;

/* Returns only if the program cannot start. */
bool run_job(const job *j, const run_options *options, GError **error);
