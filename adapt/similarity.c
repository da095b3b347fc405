#include "adapt/similarity.h"

#include <math.h>

static const double STEEPNESS = 8;

double similarity(const double *before, const double *now, size_t count, double ignored) {
  double product = 0, before_square = 0, now_square = 0, change_square = 0, largest = 0;
  for (size_t i = 0; i < count; i++) {
    product += before[i] * now[i];
    before_square += before[i] * before[i];
    now_square += now[i] * now[i];
    change_square += (now[i] - before[i]) * (now[i] - before[i]);
    largest = fmax(largest, fmax(before[i], now[i]));
  }
  /* Both vectors get the largest value as one more component, or a single counter would have no
   * angle. The 1 keeps two empty profiles defined. */
  double extra = largest * largest;
  double angle = (product + extra) / (sqrt((before_square + extra) * (now_square + extra)) + 1);
  double length = count ? sqrt(change_square / (double)count) : 0;
  return angle + (1 - angle) * exp(-pow(length / ignored, STEEPNESS));
}
