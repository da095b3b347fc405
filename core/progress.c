#include "core/progress.h"

#include "core/duration.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { BAR_WIDTH = 20, USUAL_COLUMNS = 80, REDRAW_US = 100 * 1000, LOG_US = 10 * G_USEC_PER_SEC };
#define ERASE_LINE "\r\033[K"

struct progress {
  char *title;
  double total, first_done;
  gint64 first_us, shown_us; /* 0 until the first update */
  bool on_terminal;
};

progress *progress_new(const char *title, double total) {
  progress *p = g_new0(progress, 1);
  p->title = g_strdup(title);
  p->total = total;
  p->on_terminal = isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
  return p;
}

static void erase_bar(const progress *p) {
  if (p && p->on_terminal) fputs(ERASE_LINE, stderr);
}

void progress_free(progress *p) {
  if (!p) return;
  erase_bar(p);
  g_free(p->title);
  g_free(p);
}

static GString *line_new(const progress *p, double done, gint64 now_us, const char *note) {
  double fraction = p->total > 0 ? CLAMP(done / p->total, 0, 1) : 1;
  GString *line = g_string_new(p->title);
  if (p->on_terminal)
    g_string_append_printf(line, " [%-*.*s]", BAR_WIDTH, (int)(fraction * (double)BAR_WIDTH),
                           "####################");
  g_string_append_printf(line, " %3d%%", (int)(fraction * 100));
  if (done > p->first_done) {
    double seconds = (double)(now_us - p->first_us) / G_USEC_PER_SEC;
    g_autofree char *left = duration_text_new(seconds * (p->total - done) / (done - p->first_done));
    g_string_append_printf(line, ", %s left", left);
  }
  if (*note) g_string_append_printf(line, ": %s", note);
  return line;
}

/* A line that wraps could not be erased again. */
static void draw_within_terminal(const char *line) {
  struct winsize size = {0};
  bool known = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col;
  glong room = (known ? size.ws_col : USUAL_COLUMNS) - 1;
  g_autofree char *valid = g_utf8_make_valid(line, -1);
  g_autofree char *shown = g_utf8_substring(valid, 0, MIN(room, g_utf8_strlen(valid, -1)));
  fprintf(stderr, ERASE_LINE "%s", shown);
}

void progress_update(progress *p, double done, const char *note_format, ...) {
  if (!p) return;
  gint64 now_us = g_get_monotonic_time();
  if (!p->first_us) {
    p->first_us = now_us;
    p->first_done = done;
  } else if (now_us - p->shown_us < (p->on_terminal ? REDRAW_US : LOG_US)) {
    return;
  }
  p->shown_us = now_us;
  va_list arguments;
  va_start(arguments, note_format);
  g_autofree char *note = g_strdup_vprintf(note_format, arguments);
  va_end(arguments);
  g_autoptr(GString) line = line_new(p, done, now_us, note);
  if (p->on_terminal)
    draw_within_terminal(line->str);
  else
    fprintf(stderr, "%s\n", line->str);
}

void progress_print(progress *p, const char *format, ...) {
  if (!p) return;
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *line = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  erase_bar(p);
  fprintf(stderr, "%s\n", line);
}
