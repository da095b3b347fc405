#include "bench/chart.h"

#include "bench/chart_labels.h"
#include "bench/chart_scale.h"
#include "bench/html.h"

#include <math.h>

static const double WIDTH = 920, HEIGHT = 400, LEFT = 64, RIGHT = 20, TOP = 10, BOTTOM = 46;
static const double ROW_HEIGHT = 19, ROW_NAMES_WIDTH = 190;
enum { ROW_LETTERS = 22 };

/* Told apart also with the common kinds of colour blindness. */
static const char *const colours[] = {"#0072b2", "#d55e00", "#009e73",
                                      "#cc79a7", "#e69f00", "#56b4e9"};

typedef struct {
  double x, y;
  char *name;
} point;

typedef struct {
  const char *name;
  chart_style style;
  const char *colour;
  GArray *points;
} series;

struct chart {
  scale x, y;
  GArray *series;
  GPtrArray *rows; /* of char * */
};

static void point_clear(void *p) { g_free(((point *)p)->name); }
static void series_clear(void *s) { g_array_unref(((series *)s)->points); }

chart *chart_new(chart_axis x, chart_axis y) {
  chart *c = g_new(chart, 1);
  *c = (chart){{x, INFINITY, -INFINITY, LEFT, WIDTH - RIGHT},
               {y, INFINITY, -INFINITY, HEIGHT - BOTTOM, TOP},
               g_array_new(FALSE, FALSE, sizeof(series)),
               g_ptr_array_new_with_free_func(g_free)};
  g_array_set_clear_func(c->series, series_clear);
  return c;
}

void chart_free(chart *c) {
  if (!c) return;
  g_array_unref(c->series);
  g_ptr_array_unref(c->rows);
  g_free(c);
}

void chart_add_series(chart *c, const char *name, chart_style style, int colour) {
  const char *paint = colour == CHART_GREY  ? "#9aa5b4"
                      : colour == CHART_INK ? "var(--ink)"
                                            : colours[(unsigned)colour % G_N_ELEMENTS(colours)];
  series s = {name, style, paint, g_array_new(FALSE, FALSE, sizeof(point))};
  g_array_set_clear_func(s.points, point_clear);
  g_array_append_val(c->series, s);
}

static const series *series_at(const chart *c, unsigned index) {
  return &g_array_index(c->series, series, index);
}

void chart_add_point(chart *c, double x, double y, const char *name) {
  if (!scale_can_hold(&c->x, x) || !scale_can_hold(&c->y, y)) return;
  scale_stretch(&c->x, x);
  scale_stretch(&c->y, y);
  point p = {x, y, g_strdup(name)};
  g_array_append_val(series_at(c, c->series->len - 1)->points, p);
}

double chart_add_row(chart *c, const char *name) {
  g_ptr_array_add(c->rows, g_strdup(name));
  double y = -(double)c->rows->len;
  scale_stretch(&c->y, y - 0.4);
  scale_stretch(&c->y, y + 0.4);
  c->x.first_pixel = ROW_NAMES_WIDTH;
  c->y.first_pixel = TOP + ROW_HEIGHT * (c->rows->len + 1);
  return y;
}

static int by_x_then_y(const void *a, const void *b) {
  const point *p = a, *q = b;
  double difference = p->x != q->x ? p->x - q->x : p->y - q->y;
  return (difference > 0) - (difference < 0);
}

void chart_add_pareto_front(chart *c) {
  g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(point));
  for (const series *s = series_at(c, 0); s < series_at(c, c->series->len); s++)
    if (s->style == CHART_DOTS) g_array_append_vals(points, s->points->data, s->points->len);
  g_array_sort(points, by_x_then_y);
  chart_add_series(c, "Pareto front", CHART_STEPS, CHART_GREY);
  double lowest = INFINITY;
  for (unsigned i = 0; i < points->len; i++) {
    const point *p = &g_array_index(points, point, i);
    if (p->y < lowest) chart_add_point(c, p->x, p->y, NULL);
    lowest = fmin(lowest, p->y);
  }
}

static void append_across(GString *page, const scale *x, double bottom) {
  g_autoptr(GArray) ticks = scale_ticks_new(x);
  for (unsigned i = 0; i < ticks->len; i++) {
    double value = g_array_index(ticks, double, i), at = scale_pixel(x, value);
    html_printf(page,
                "<path class=\"grid\" d=\"M%.1f %gV%g\"/>"
                "<text x=\"%.1f\" y=\"%g\" text-anchor=\"middle\">%.8g</text>\n",
                at, TOP, bottom, at, bottom + 17, value);
  }
  html_printf(page, "<text x=\"%g\" y=\"%g\" text-anchor=\"middle\">%s</text>\n",
              (x->first_pixel + x->last_pixel) / 2, bottom + BOTTOM - 6, x->axis.title);
}

static void append_up(GString *page, const scale *y) {
  g_autoptr(GArray) ticks = scale_ticks_new(y);
  for (unsigned i = 0; i < ticks->len; i++) {
    double value = g_array_index(ticks, double, i), at = scale_pixel(y, value);
    html_printf(page,
                "<path class=\"grid\" d=\"M%g %.1fH%g\"/>"
                "<text x=\"%g\" y=\"%.1f\" text-anchor=\"end\">%.8g</text>\n",
                LEFT, at, WIDTH - RIGHT, LEFT - 6, at + 4, value);
  }
  html_printf(page,
              "<text transform=\"translate(13 %g)rotate(-90)\" text-anchor=\"middle\">%s</text>\n",
              (TOP + y->first_pixel) / 2, y->axis.title);
}

static void append_rows(GString *page, const GPtrArray *rows, const scale *y) {
  for (unsigned i = 0; i < rows->len; i++) {
    const char *name = rows->pdata[i];
    glong letters = g_utf8_strlen(name, -1);
    g_autofree char *start = g_utf8_substring(name, 0, MIN(letters, ROW_LETTERS));
    html_printf(page,
                "<text x=\"%g\" y=\"%.1f\" text-anchor=\"end\">%s%s<title>%s</title></text>\n",
                ROW_NAMES_WIDTH, scale_pixel(y, -1.0 - i) + 4, start,
                letters > ROW_LETTERS ? "…" : "", name);
  }
}

/* Steps of under a pixel are merged, so that a line's size does not grow with its data. */
static void append_steps(GString *page, const series *s, const scale *x, const scale *y) {
  const GArray *points = s->points;
  html_printf(page, "<path fill=\"none\" stroke=\"%s\" stroke-width=\"2\" d=\"", s->colour);
  double drawn_x = 0, drawn_y = 0;
  for (unsigned i = 0; i < points->len; i++) {
    const point *p = &g_array_index(points, point, i);
    double at_x = scale_pixel(x, p->x), at_y = scale_pixel(y, p->y);
    if (i > 0 && i + 1 < points->len && hypot(at_x - drawn_x, at_y - drawn_y) < 1) continue;
    html_printf(page, i ? "H%.1fV%.1f" : "M%.1f %.1f", drawn_x = at_x, drawn_y = at_y);
  }
  html_printf(page, "\"/>\n");
}

static void append_bars(GString *page, const series *s, const scale *x, const scale *y) {
  for (unsigned i = 0; i + 1 < s->points->len; i += 2) {
    const point *p = &g_array_index(s->points, point, i);
    html_printf(
        page,
        "<path stroke=\"%s\" stroke-width=\"12\" d=\"M%.1f %.1fH%.1f\"><title>%s</title></path>\n",
        s->colour, scale_pixel(x, p->x), scale_pixel(y, p->y), scale_pixel(x, p[1].x),
        p->name ? p->name : "");
  }
}

static void append_dots(GString *page, const series *s, const scale *x, const scale *y) {
  bool faint = s->style == CHART_FAINT_DOTS;
  html_printf(page, "<g fill=\"%s\" fill-opacity=\"%g\">\n", s->colour, faint ? 0.55 : 1);
  for (unsigned i = 0; i < s->points->len; i++) {
    const point *p = &g_array_index(s->points, point, i);
    html_printf(
        page, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%d\"><title>%s (%.4g, %.4g)</title></circle>\n",
        scale_pixel(x, p->x), scale_pixel(y, p->y), faint ? 3 : 5, p->name ? p->name : "", p->x,
        p->y);
  }
  html_printf(page, "</g>\n");
}

static void append_labels(GString *page, const chart *c, const scale *x, const scale *y) {
  g_autoptr(chart_labels) labels = chart_labels_new(x->first_pixel, WIDTH, y->first_pixel);
  for (int naming = 0; naming < 2; naming++)
    for (const series *s = series_at(c, 0); s < series_at(c, c->series->len); s++)
      for (unsigned i = 0; s->style == CHART_DOTS && i < s->points->len; i++) {
        const point *p = &g_array_index(s->points, point, i);
        if (!naming) chart_labels_reserve(labels, scale_pixel(x, p->x), scale_pixel(y, p->y));
        if (naming && p->name)
          chart_labels_append(labels, page, scale_pixel(x, p->x), scale_pixel(y, p->y), p->name);
      }
}

void chart_append(const chart *c, GString *page) {
  static const struct {
    void (*append)(GString *page, const series *s, const scale *x, const scale *y);
    const char *symbol;
  } styles[CHART_STYLES] = {
      {append_bars, "■"}, {append_steps, "━"}, {append_dots, "•"}, {append_dots, "●"}};
  if (c->x.low > c->x.high) {
    html_printf(page, "<p>There is nothing to draw.</p>\n");
    return;
  }
  scale x = scale_with_margins(c->x), y = scale_with_margins(c->y);
  const series *first = series_at(c, 0), *end = first + c->series->len;
  html_printf(
      page,
      "<svg class=\"chart\" viewBox=\"0 0 %g %g\" role=\"img\" aria-label=\"%s against %s\">\n",
      WIDTH, y.first_pixel + BOTTOM, y.axis.title, x.axis.title);
  append_across(page, &x, y.first_pixel);
  if (c->rows->len)
    append_rows(page, c->rows, &y);
  else
    append_up(page, &y);
  for (chart_style style = 0; style < CHART_STYLES; style++)
    for (const series *s = first; s < end; s++)
      if (s->style == style && s->points->len) styles[style].append(page, s, &x, &y);
  append_labels(page, c, &x, &y);
  html_printf(page, "</svg>\n<p class=\"legend\">");
  for (const series *s = first; s < end; s++)
    if (s->name)
      html_printf(page, "<span><b style=\"color:%s\">%s</b> %s</span>", s->colour,
                  styles[s->style].symbol, s->name);
  html_printf(page, "</p>\n");
}
