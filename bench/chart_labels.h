/* chart_labels.h: names beside a chart's dots. Where there is room, a name covers no other name and
 * no dot that was reserved; one that had to move away from its dot is tied to it by a line. */
#pragma once

#include <glib.h>

typedef struct chart_labels chart_labels;

/* Names stay within these pixels. */
chart_labels *chart_labels_new(double left, double right, double bottom);
void chart_labels_free(chart_labels *l);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(chart_labels, chart_labels_free)

void chart_labels_reserve(chart_labels *l, double x, double y);
void chart_labels_append(chart_labels *l, GString *page, double x, double y, const char *name);
