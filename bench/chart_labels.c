#include "bench/chart_labels.h"

#include "bench/html.h"

#include <stdbool.h>

static const double LETTER_WIDTH = 8, LINE_HEIGHT = 14, DOT_RADIUS = 5, GAP = 7;
enum { CORNERS = 4, PLACES = 12 * CORNERS };

typedef struct {
  double left, top, right, bottom;
} box;

struct chart_labels {
  box frame;
  GArray *taken; /* of box */
};

chart_labels *chart_labels_new(double left, double right, double bottom) {
  chart_labels *l = g_new(chart_labels, 1);
  *l = (chart_labels){{left, 0, right, bottom}, g_array_new(FALSE, FALSE, sizeof(box))};
  return l;
}

void chart_labels_free(chart_labels *l) {
  g_array_unref(l->taken);
  g_free(l);
}

void chart_labels_reserve(chart_labels *l, double x, double y) {
  box dot = {x - DOT_RADIUS, y - DOT_RADIUS, x + DOT_RADIUS, y + DOT_RADIUS};
  g_array_append_val(l->taken, dot);
}

static bool is_free(const chart_labels *l, box b) {
  if (b.left < l->frame.left || b.right > l->frame.right || b.top < l->frame.top ||
      b.bottom > l->frame.bottom)
    return false;
  for (unsigned i = 0; i < l->taken->len; i++) {
    const box *other = &g_array_index(l->taken, box, i);
    if (b.left < other->right && other->left < b.right && b.top < other->bottom &&
        other->top < b.bottom)
      return false;
  }
  return true;
}

/* Above right, below left, above left, below right; then the same a line further out. */
static box place_at(unsigned place, double x, double y, double width) {
  unsigned corner = place % CORNERS, lines_out = place / CORNERS;
  double left = corner == 1 || corner == 2 ? x - GAP - width : x + GAP;
  double away = 2 + LINE_HEIGHT * lines_out;
  double top = corner % 2 ? y + away : y - away - LINE_HEIGHT;
  return (box){left, top, left + width, top + LINE_HEIGHT};
}

void chart_labels_append(chart_labels *l, GString *page, double x, double y, const char *name) {
  double width = (double)g_utf8_strlen(name, -1) * LETTER_WIDTH;
  unsigned place = 0;
  while (place < PLACES && !is_free(l, place_at(place, x, y, width))) place++;
  place %= PLACES;
  box b = place_at(place, x, y, width);
  g_array_append_val(l->taken, b);
  bool before = b.left < x;
  double near_x = before ? b.right : b.left;
  if (place >= CORNERS)
    html_printf(page, "<path class=\"leader\" d=\"M%.1f %.1fL%.1f %.1f\"/>", x, y, near_x,
                CLAMP(y, b.top, b.bottom));
  html_printf(page, "<text class=\"label\" x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\">%s</text>\n",
              near_x, b.bottom - 3, before ? "end" : "start", name);
}
