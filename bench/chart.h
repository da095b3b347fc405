/* chart.h: a plot of series over two axes, as inline SVG. The axes grow to hold every point; a
 * point that they cannot hold, such as NaN or 0 on a logarithmic axis, is left out. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
  const char *title;
  bool logarithmic;
} chart_axis;

typedef enum { CHART_DOTS, CHART_FAINT_DOTS, CHART_STEPS } chart_style;

typedef struct chart chart;

chart *chart_new(chart_axis x, chart_axis y);
void chart_free(chart *c);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(chart, chart_free)

/* Starts the series that later points join. The chart borrows its name. */
void chart_add_series(chart *c, const char *name, chart_style style);

/* The name shows beside a dot, or on pointing at a faint one. It may be NULL. */
void chart_add_point(chart *c, double x, double y, const char *name);

/* Adds a line through those points of the last series that no other beats on both axes. */
void chart_add_pareto_front(chart *c);

void chart_append(const chart *c, GString *page);
