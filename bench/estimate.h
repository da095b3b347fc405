/* estimate.h: a geometric mean with its 95% confidence interval, by Student's t on the logarithms.
 * Noise in timings is multiplicative, and so the mean of ratios equals the ratio of means. */
#pragma once

#include <stdbool.h>

typedef struct {
  double mean, low, high;
} estimate;

/* All NaN without values, or with one that is not finite; all 0 where one is 0. A single value has
 * no interval: its bounds are NaN. */
estimate estimate_of(const double *values, unsigned count);

/* Whether a ratio's interval leaves open which side is the smaller. */
bool estimate_is_within_noise(estimate ratio);
