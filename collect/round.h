/* round.h: a set of experiments on all subjects at once. The program runs once for each slot, and
 * each time the turns are shifted by one. So every version serves every call of a deterministic
 * run, and alternates with the reference within each run, whose noise they then share. */
#pragma once

#include "collect/laboratory.h"

enum { ROUND_CANDIDATES = TIMING_SLOTS - 1 };

typedef struct {
  unsigned count;
  record records[ROUND_CANDIDATES]; /* the caller sets the modifiers, and the round the results */
} experiments;

/* `all` has an entry for each of the laboratory's first `count` subjects. Each run is made
 * `repeats` times, and the fastest counts. */
bool round_measure(laboratory *lab, experiments *all, unsigned count, unsigned repeats,
                   GError **error);

/* Times code that the caller has linked: `code` has a row of addresses for each subject, with 0 for
 * none. Only the records' times and outcomes mean anything. */
bool round_compare(laboratory *lab, const uint32_t (*code)[ROUND_CANDIDATES], experiments *all,
                   unsigned count, unsigned repeats, GError **error);

/* Measures the method itself: each subject's first record is a second copy of its -O2 code, and the
 * next is that with ROUND_PLANTED_PERCENT of its time added. */
enum { ROUND_PLANTED_PERCENT = 10 };
bool round_self_check(laboratory *lab, experiments *all, unsigned count, unsigned repeats,
                      GError **error);
