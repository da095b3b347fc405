/* counts.h: how often each block and edge ran, worked out from a function's counters. Those are
 * racy and may still be running, so the counts are estimates, though never negative. */
#pragma once

#include "runtime/extract/shape.h"

/* A count for each block, all zero if `counters` is NULL. Free with g_free. */
double *counts_new(const shape *s, const uint32_t *counters);

/* The count of the edge to a block's successor with the given index. */
double counts_edge(const shape *s, const double *counts, unsigned block, unsigned successor);

/* The function's counters, if it has any and they fit its shape. */
const uint32_t *counters_of(program *p, symbol *function);

/* The address that most calls at an indirect call site went to, or 0. */
uintptr_t counters_usual_target(const shape *s, const uint32_t *counters, unsigned site);
