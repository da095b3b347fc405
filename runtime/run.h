/* run.h: runs a program. The calling process becomes the guest, so the program has the process id,
 * descriptors and exit status to itself; compiling happens in processes that it cannot see. */
#pragma once

#include "core/job.h"
#include "core/policy.h"

typedef struct {
  policy *policy;
  const plan *user_plan; /* if the policy is a constant plan: checked before anything runs */
  const char *profile, *record_profile, *stats; /* paths, or NULL */
  bool stress;
  uint64_t stress_seed;
  bool no_cache, debug, perf_map, backtrace;
  bool policy_prints; /* it may warn on standard error */
} run_options;

/* Returns only if the program cannot start. */
bool run_job(const job *j, const run_options *options, GError **error);
