/* sampler.h: where a guest's threads spend their time, from the kernel's task clock. The guest gets
 * no signal and no descriptor, and optimised code needs no probe. */
#pragma once

#include "runtime/space.h"

#include <sys/types.h>

typedef struct sampler sampler;

/* NULL where the kernel does not allow perf_event_open. */
sampler *sampler_new(pid_t guest);

/* `caller` is the compiled code that called `range`, if that could be told, or NULL. */
typedef void sample_sink(void *context, const code_range *range, const code_range *caller,
                         double ms);

/* Hands over the samples since the last call that fell in compiled code. */
void sampler_drain(sampler *s, sample_sink *sink, void *context);
