/* sampler.h: where a guest's threads spend their time, from the kernel's task clock. The guest gets
 * no signal and no descriptor, and optimised code needs no probe. */
#pragma once

#include "runtime/space.h"

#include <sys/types.h>

typedef struct sampler sampler;

/* NULL where the kernel does not allow perf_event_open. */
sampler *sampler_new(pid_t guest, double period_ms);
bool sampler_is_allowed(void);

typedef struct {
  const code_range *range;
  const code_range *caller; /* the compiled code that called it, if that could be told, or NULL */
  uint32_t offset;          /* within the range */
  double ms;
} sample;

typedef void sample_sink(void *context, const sample *taken);

/* Hands over the samples since the last call that fell in compiled code. */
void sampler_drain(sampler *s, sample_sink *sink, void *context);
