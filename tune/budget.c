#include "tune/budget.h"

#include "bench/child.h"
#include "runtime/clock.h"

#include <signal.h>

static volatile sig_atomic_t interrupted;
static void note_signal(int number) { interrupted = number; }

void budget_watch_signals(void) {
  signal(SIGINT, note_signal);
  signal(SIGTERM, note_signal);
}

void budget_interrupt(void) { interrupted = SIGINT; }
bool budget_is_interrupted(void) { return interrupted; }

bool stopped_by(GError *cause, GError **error) {
  if (child_was_interrupted(cause)) {
    budget_interrupt();
    g_error_free(cause);
  } else {
    g_propagate_error(error, cause);
  }
  return false;
}

bool budget_take_interruption(void) {
  bool was = interrupted;
  interrupted = 0;
  return was;
}

double budget_left_ms(const budget *b) { return interrupted ? 0 : b->end_ms - wall_ms(); }

budget budget_part(const budget *b, double ms) {
  return (budget){b->start_ms, MIN(b->end_ms, wall_ms() + ms), b->shown};
}

void budget_show(const budget *b, const char *note) {
  progress_update(b->shown, wall_ms() - b->start_ms, "%s", note);
}
