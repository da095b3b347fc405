/* chart.h: a plot of series over two axes, as inline SVG. The axes grow to hold every point; a
 * point that they cannot hold, such as NaN or 0 on a logarithmic axis, is left out. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
  const char *title;
  bool logarithmic;
} chart_axis;

/* In the order of drawing. Bars run from each odd point to the next. */
typedef enum { CHART_BARS, CHART_STEPS, CHART_FAINT_DOTS, CHART_DOTS, CHART_STYLES } chart_style;

/* Colours count from 0, and repeat. */
enum { CHART_GREY = -1, CHART_INK = -2 };

typedef struct chart chart;

chart *chart_new(chart_axis x, chart_axis y);
void chart_free(chart *c);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(chart, chart_free)

/* Starts the series that later points join. The chart borrows its name, which is NULL for a series
 * that the legend leaves out. */
void chart_add_series(chart *c, const char *name, chart_style style, int colour);

/* Makes the vertical axis a list of names, from the top down. Returns this one's y. */
double chart_add_row(chart *c, const char *name);

/* The name shows beside a full dot, or on pointing at a faint one or a bar. It may be NULL. */
void chart_add_point(chart *c, double x, double y, const char *name);

/* Adds a line through those full dots that no other beats on both axes. */
void chart_add_pareto_front(chart *c);

void chart_append(const chart *c, GString *page);
