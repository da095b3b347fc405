/* replay.h: plays a trace against a code limit, as Jantz and others did. Between intervals, each
 * function that has become hot in the baseline is compiled at no cost, if the policy finds it room.
 * The result depends on the trace alone. */
#pragma once

#include "adapt/eviction.h"

typedef struct {
  double baseline_count; /* calls and loop trips that ran in baseline code */
  unsigned compilations;
} replay_result;

replay_result replay_trace(const trace *t, eviction *policy, size_t limit_bytes);
