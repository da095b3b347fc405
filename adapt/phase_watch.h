/* phase_watch.h: tells from samples of one function when it starts to spend its time elsewhere.
 * A period is a fixed number of samples, so the noise between periods is known. A zeroed watch is
 * ready. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { PHASE_PLACES = 32, PHASE_PERIOD = 16 };

typedef struct {
  double now[PHASE_PLACES];
  double usual[PHASE_PLACES]; /* the mean of the periods so far, favouring the recent */
  unsigned samples, periods;
  bool unusual; /* so was the last period */
} phase_watch;

/* `place` is any number that tells where the sample fell. Returns true at the end of a second
 * unusual period in a row, which then becomes the usual one. */
bool phase_watch_note(phase_watch *w, uint64_t place);
