/* level.h: level 0 is the baseline; a higher level is for code that is expected to run for longer,
 * and so deserves a dearer plan. Hotness is that expected time, in ms of -O2 code. */
#pragma once

#include "core/feature.h"

enum { LEVEL_BASELINE = 0, LEVEL_WARM = 1, LEVEL_HOT = 2, LEVEL_TOP = 3, LEVEL_COUNT };

/* The highest level that this hotness qualifies for; never the baseline. */
unsigned level_for_hotness(double hotness_ms);

/* The hotness of a typical function at an optimised level. */
double level_typical_hotness_ms(unsigned level);

/* The calls after which a function qualifies for an optimised level where only calls are counted:
 * T in the ranking cost R/I + C/T. Loops lower it, since each call does more. */
unsigned level_call_threshold(unsigned level, loop_class loops);
