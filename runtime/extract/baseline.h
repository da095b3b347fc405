/* baseline.h: a function as the baseline compiles it: unchanged but for its probes, which are its
 * counters and, at each loop's header, the door to that loop's optimised code. */
#pragma once

#include "runtime/extract/unit.h"

void baseline_add(unit *u, symbol *function, bool probes, bool charges);
