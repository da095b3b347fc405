/* direct.h: baseline code straight from the IR, in one pass, in a tenth of the time that LLVM's
 * back end needs at its fastest. It covers scalar code, which is nearly all of C; what it declines
 * goes to LLVM. Its counters, frames and loop doors are those of extract/baseline.h, so the tiers
 * above cannot tell the two apart. */
#pragma once

#include "runtime/channel.h"
#include "runtime/load/program.h"

typedef struct {
  uint32_t *counters;    /* NULL for no probes */
  loop_slot *loops;      /* they get their frame's offsets */
  cycle_account *cycles; /* NULL to charge none */
} direct_probes;

/* The code, ready to run and known to unwinders; NULL if the function is declined. */
const code_object *direct_compile(program *p, symbol *function, direct_probes probes);
