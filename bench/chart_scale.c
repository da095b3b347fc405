#include "bench/chart_scale.h"

#include <math.h>

static double position(const scale *s, double value) {
  return s->axis.logarithmic ? log10(value) : value;
}

void scale_stretch(scale *s, double value) {
  s->low = fmin(s->low, position(s, value));
  s->high = fmax(s->high, position(s, value));
}

bool scale_can_hold(const scale *s, double value) {
  return fabs(value) < 1e15 && (!s->axis.logarithmic || value > 1e-15);
}

scale scale_with_margins(scale s) {
  double margin = fmax((s.high - s.low) * 0.04, fmax(fabs(s.high) * 1e-3, 1e-3));
  s.low -= margin;
  s.high += margin;
  return s;
}

double scale_pixel(const scale *s, double value) {
  return s->first_pixel +
         (position(s, value) - s->low) / (s->high - s->low) * (s->last_pixel - s->first_pixel);
}

static void add_tick(GArray *ticks, const scale *s, double value) {
  if (position(s, value) >= s->low && position(s, value) <= s->high)
    g_array_append_val(ticks, value);
}

GArray *scale_ticks_new(const scale *s) {
  static const double leading[] = {1, 2, 5, 10};
  GArray *ticks = g_array_new(FALSE, FALSE, sizeof(double));
  double span = s->high - s->low;
  if (s->axis.logarithmic && span > 1) {
    for (int power = (int)floor(s->low); power <= s->high; power++)
      for (int i = 0; i < (span > 4 ? 1 : 3); i++) add_tick(ticks, s, leading[i] * pow(10, power));
    return ticks;
  }
  double low = s->axis.logarithmic ? pow(10, s->low) : s->low;
  double high = s->axis.logarithmic ? pow(10, s->high) : s->high;
  double least = (high - low) / 9, unit = pow(10, floor(log10(least)));
  int size = 0;
  while (size < 3 && leading[size] * unit < least) size++;
  double step = leading[size] * unit;
  for (int i = 0; i <= 10; i++) add_tick(ticks, s, (floor(low / step) + i) * step);
  return ticks;
}
