#include "core/level.h"

static const struct {
  double from_ms, typical_ms;
  unsigned calls[LOOP_CLASS_COUNT];
} levels[LEVEL_COUNT] = {
    [LEVEL_WARM] = {0, 8, {100000, 10000, 1000}},
    [LEVEL_HOT] = {30, 80, {1000000, 100000, 10000}},
    [LEVEL_TOP] = {250, 800, {10000000, 1000000, 100000}},
};

unsigned level_for_hotness(double hotness_ms) {
  unsigned level = LEVEL_TOP;
  while (level > LEVEL_WARM && hotness_ms < levels[level].from_ms) level--;
  return level;
}

double level_typical_hotness_ms(unsigned level) { return levels[level].typical_ms; }

unsigned level_call_threshold(unsigned level, loop_class loops) {
  return levels[level].calls[loops];
}
