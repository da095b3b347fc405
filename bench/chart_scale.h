/* chart_scale.h: from a chart's values to its pixels. A scale is empty while `low` exceeds `high`.
 */
#pragma once

#include "bench/chart.h"

/* An axis with its extent, in logarithms where it is logarithmic. */
typedef struct {
  chart_axis axis;
  double low, high;
  double first_pixel, last_pixel;
} scale;

bool scale_can_hold(const scale *s, double value);
void scale_stretch(scale *s, double value);
scale scale_with_margins(scale s);
double scale_pixel(const scale *s, double value);

/* Of double. Round values: 1, 2 and 5 times powers of ten, or even steps of such a size. */
GArray *scale_ticks_new(const scale *s);
