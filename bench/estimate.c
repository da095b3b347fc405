#include "bench/estimate.h"

#include <math.h>

/* The 97.5th percentile of Student's t. From five degrees on, its expansion around the normal
 * percentile is right to three decimals. */
static double t_percentile(unsigned degrees) {
  static const double few[] = {NAN, 12.7062, 4.3027, 3.1824, 2.7764};
  if (degrees < sizeof few / sizeof *few) return few[degrees];
  double x = 1.0 / degrees;
  return 1.959964 + x * (2.372271 + x * (2.822499 + x * (2.555850 + x * 1.589534)));
}

estimate estimate_of(const double *values, unsigned count) {
  double sum = count ? 0 : NAN;
  for (unsigned i = 0; i < count; i++) sum += isfinite(values[i]) ? log(values[i]) : NAN;
  if (isnan(sum)) return (estimate){NAN, NAN, NAN};
  if (isinf(sum)) return (estimate){0, 0, 0};
  double mean = sum / count, squares = 0;
  for (unsigned i = 0; i < count; i++) squares += pow(log(values[i]) - mean, 2);
  double margin = count > 1 ? t_percentile(count - 1) * sqrt(squares / (count - 1) / count) : NAN;
  return (estimate){exp(mean), exp(mean - margin), exp(mean + margin)};
}

bool estimate_is_within_noise(estimate ratio) {
  return !isnan(ratio.mean) && !(ratio.low > 1 || ratio.high < 1);
}
