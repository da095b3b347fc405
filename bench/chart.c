#include "bench/chart.h"

#include "bench/html.h"

#include <math.h>

static const double WIDTH = 920, HEIGHT = 400, LEFT = 64, RIGHT = 20, TOP = 10, BOTTOM = 46;
static const double LETTER_WIDTH = 7.5, LINE_HEIGHT = 14;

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
  GArray *points;
} series;

/* An axis with its extent, in logarithms where it is logarithmic. */
typedef struct {
  chart_axis axis;
  double low, high;
  double first_pixel, last_pixel;
} scale;

struct chart {
  scale x, y;
  GArray *series;
};

static void point_clear(void *p) { g_free(((point *)p)->name); }
static void series_clear(void *s) { g_array_unref(((series *)s)->points); }

chart *chart_new(chart_axis x, chart_axis y) {
  chart *c = g_new(chart, 1);
  *c = (chart){{x, INFINITY, -INFINITY, LEFT, WIDTH - RIGHT},
               {y, INFINITY, -INFINITY, HEIGHT - BOTTOM, TOP},
               g_array_new(FALSE, FALSE, sizeof(series))};
  g_array_set_clear_func(c->series, series_clear);
  return c;
}

void chart_free(chart *c) {
  if (!c) return;
  g_array_unref(c->series);
  g_free(c);
}

void chart_add_series(chart *c, const char *name, chart_style style) {
  series s = {name, style, g_array_new(FALSE, FALSE, sizeof(point))};
  g_array_set_clear_func(s.points, point_clear);
  g_array_append_val(c->series, s);
}

static GArray *last_points(const chart *c) {
  return g_array_index(c->series, series, c->series->len - 1).points;
}

static double position(const scale *s, double value) {
  return s->axis.logarithmic ? log10(value) : value;
}

static void stretch(scale *s, double value) {
  s->low = fmin(s->low, position(s, value));
  s->high = fmax(s->high, position(s, value));
}

static bool can_hold(const scale *s, double value) {
  return fabs(value) < 1e15 && (!s->axis.logarithmic || value > 1e-15);
}

void chart_add_point(chart *c, double x, double y, const char *name) {
  if (!can_hold(&c->x, x) || !can_hold(&c->y, y)) return;
  stretch(&c->x, x);
  stretch(&c->y, y);
  point p = {x, y, g_strdup(name)};
  g_array_append_val(last_points(c), p);
}

static int by_x_then_y(const void *a, const void *b) {
  const point *p = a, *q = b;
  double difference = p->x != q->x ? p->x - q->x : p->y - q->y;
  return (difference > 0) - (difference < 0);
}

void chart_add_pareto_front(chart *c) {
  GArray *points = last_points(c);
  g_array_sort(points, by_x_then_y);
  chart_add_series(c, "Pareto front", CHART_STEPS);
  double lowest = INFINITY;
  for (unsigned i = 0; i < points->len; i++) {
    const point *p = &g_array_index(points, point, i);
    if (p->y < lowest) chart_add_point(c, p->x, p->y, NULL);
    lowest = fmin(lowest, p->y);
  }
}

static scale with_margins(scale s) {
  double margin = fmax((s.high - s.low) * 0.04, fmax(fabs(s.high) * 1e-3, 1e-3));
  s.low -= margin;
  s.high += margin;
  return s;
}

static double pixel(const scale *s, double value) {
  return s->first_pixel +
         (position(s, value) - s->low) / (s->high - s->low) * (s->last_pixel - s->first_pixel);
}

static void add_tick(GArray *ticks, const scale *s, double value) {
  if (position(s, value) >= s->low && position(s, value) <= s->high)
    g_array_append_val(ticks, value);
}

/* Round values: 1, 2 and 5 times powers of ten, or even steps of such a size. */
static GArray *ticks_new(const scale *s) {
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

static void append_axes(GString *page, const scale *x, const scale *y) {
  g_autoptr(GArray) across = ticks_new(x);
  g_autoptr(GArray) up = ticks_new(y);
  for (unsigned i = 0; i < across->len; i++) {
    double value = g_array_index(across, double, i), at = pixel(x, value);
    html_printf(page,
                "<path class=\"grid\" d=\"M%.1f %gV%g\"/>"
                "<text x=\"%.1f\" y=\"%g\" text-anchor=\"middle\">%.8g</text>\n",
                at, TOP, y->first_pixel, at, y->first_pixel + 17, value);
  }
  for (unsigned i = 0; i < up->len; i++) {
    double value = g_array_index(up, double, i), at = pixel(y, value);
    html_printf(page,
                "<path class=\"grid\" d=\"M%g %.1fH%g\"/>"
                "<text x=\"%g\" y=\"%.1f\" text-anchor=\"end\">%.8g</text>\n",
                LEFT, at, x->last_pixel, LEFT - 6, at + 4, value);
  }
  html_printf(page,
              "<text x=\"%g\" y=\"%g\" text-anchor=\"middle\">%s</text>\n"
              "<text transform=\"translate(13 %g)rotate(-90)\" text-anchor=\"middle\">%s</text>\n",
              (LEFT + x->last_pixel) / 2, HEIGHT - 6, x->axis.title, (TOP + y->first_pixel) / 2,
              y->axis.title);
}

/* Steps of under a pixel are merged, so that a line's size does not grow with its data. */
static void append_steps(GString *page, const GArray *points, const scale *x, const scale *y,
                         const char *colour) {
  html_printf(page, "<path fill=\"none\" stroke=\"%s\" stroke-width=\"2\" d=\"", colour);
  double drawn_x = 0, drawn_y = 0;
  for (unsigned i = 0; i < points->len; i++) {
    const point *p = &g_array_index(points, point, i);
    double at_x = pixel(x, p->x), at_y = pixel(y, p->y);
    if (i > 0 && i + 1 < points->len && hypot(at_x - drawn_x, at_y - drawn_y) < 1) continue;
    html_printf(page, i ? "H%.1fV%.1f" : "M%.1f %.1f", drawn_x = at_x, drawn_y = at_y);
  }
  html_printf(page, "\"/>\n");
}

typedef struct {
  double left, right, baseline;
} box;

static bool is_free(const GArray *taken, box b) {
  for (unsigned i = 0; i < taken->len; i++) {
    const box *other = &g_array_index(taken, box, i);
    if (b.left < other->right && other->left < b.right &&
        fabs(b.baseline - other->baseline) < LINE_HEIGHT)
      return false;
  }
  return true;
}

/* Beside its dot, on the side that has room, and moved towards the middle until it covers none. */
static void append_label(GString *page, GArray *taken, double x, double y, const char *name) {
  double width = (double)g_utf8_strlen(name, -1) * LETTER_WIDTH;
  bool flipped = x + 8 + width > WIDTH && x > WIDTH / 2;
  double left = flipped ? x - 8 - width : x + 8;
  box b = {left, left + width, fmax(y - 6, TOP + 4)};
  while (!is_free(taken, b)) b.baseline += y > HEIGHT / 2 ? -LINE_HEIGHT : LINE_HEIGHT;
  g_array_append_val(taken, b);
  html_printf(page, "<text class=\"label\" x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\">%s</text>\n",
              flipped ? b.right : b.left, b.baseline, flipped ? "end" : "start", name);
}

static void append_dots(GString *page, const series *s, const scale *x, const scale *y,
                        const char *colour) {
  bool faint = s->style == CHART_FAINT_DOTS;
  html_printf(page, "<g fill=\"%s\" fill-opacity=\"%g\">\n", colour, faint ? 0.45 : 1);
  for (unsigned i = 0; i < s->points->len; i++) {
    const point *p = &g_array_index(s->points, point, i);
    html_printf(
        page, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%d\"><title>%s (%.4g, %.4g)</title></circle>\n",
        pixel(x, p->x), pixel(y, p->y), faint ? 3 : 5, p->name ? p->name : "", p->x, p->y);
  }
  html_printf(page, "</g>\n");
}

static void append_labels(GString *page, const series *s, const scale *x, const scale *y) {
  g_autoptr(GArray) taken = g_array_new(FALSE, FALSE, sizeof(box));
  for (unsigned i = 0; s->style == CHART_DOTS && i < s->points->len; i++) {
    const point *p = &g_array_index(s->points, point, i);
    if (p->name) append_label(page, taken, pixel(x, p->x), pixel(y, p->y), p->name);
  }
}

void chart_append(const chart *c, GString *page) {
  if (c->x.low > c->x.high) {
    html_printf(page, "<p>There is nothing to draw.</p>\n");
    return;
  }
  scale x = with_margins(c->x), y = with_margins(c->y);
  g_autoptr(GString) legend = g_string_new(NULL);
  html_printf(
      page,
      "<svg class=\"chart\" viewBox=\"0 0 %g %g\" role=\"img\" aria-label=\"%s against %s\">\n",
      WIDTH, HEIGHT, y.axis.title, x.axis.title);
  append_axes(page, &x, &y);
  for (unsigned i = 0; i < c->series->len; i++) {
    const series *s = &g_array_index(c->series, series, i);
    const char *colour = colours[i % G_N_ELEMENTS(colours)];
    if (!s->points->len) continue;
    if (s->style == CHART_STEPS)
      append_steps(page, s->points, &x, &y, colour);
    else
      append_dots(page, s, &x, &y, colour);
    html_printf(legend, "<span class=\"key\"><b style=\"color:%s\">%s</b> %s</span>", colour,
                s->style == CHART_STEPS ? "━" : "●", s->name);
  }
  for (unsigned i = 0; i < c->series->len; i++)
    append_labels(page, &g_array_index(c->series, series, i), &x, &y);
  g_string_append_printf(page, "</svg>\n<p>%s</p>\n", legend->str);
}
