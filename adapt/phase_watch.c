#include "adapt/phase_watch.h"

#include "adapt/similarity.h"

#include <math.h>
#include <string.h>

static const double LEAST_SIMILARITY = 0.85;
/* In units of the change that chance makes between two periods. */
static const double IGNORED_CHANGE = 1.1;
enum { REMEMBERED_PERIODS = 16 };

static bool end_period(phase_watch *w) {
  double chance = sqrt(2 * (double)PHASE_PERIOD / (double)PHASE_PLACES);
  bool unusual = w->periods && similarity(w->usual, w->now, PHASE_PLACES, IGNORED_CHANGE * chance) <
                                   LEAST_SIMILARITY;
  bool changed = unusual && w->unusual;
  w->unusual = unusual && !changed;
  if (w->unusual) return false;
  if (changed) w->periods = 0;
  if (w->periods < REMEMBERED_PERIODS) w->periods++;
  for (unsigned i = 0; i < PHASE_PLACES; i++) w->usual[i] += (w->now[i] - w->usual[i]) / w->periods;
  return changed;
}

bool phase_watch_note(phase_watch *w, uint64_t place) {
  static const uint64_t GOLDEN_RATIO = 0x9e3779b97f4a7c15;
  w->now[(place * GOLDEN_RATIO >> 32) * PHASE_PLACES >> 32]++;
  if (++w->samples < PHASE_PERIOD) return false;
  bool changed = end_period(w);
  memset(w->now, 0, sizeof w->now);
  w->samples = 0;
  return changed;
}
