/* facts.h: what only the whole program can tell: which variables are never written or never have
 * their address taken, and which functions write no memory. Use lists are complete only once every
 * body has been read, so there are no facts until then. They live in the shared tables. */
#pragma once

#include "runtime/load/program.h"

enum {
  FACT_NEVER_WRITTEN =
      1, /* a variable keeps its initial value; a function writes only its locals */
  FACT_NEVER_ESCAPES = 2, /* a variable is only reached by its name */
  FACT_NEVER_READS = 4,   /* a function reads only its locals and constants */
  FACT_NEVER_UNWINDS = 8,
};

struct facts {
  _Atomic bool known;
  bool moves_stack_pointer; /* inline assembly may */
  uint8_t of[];             /* by ordinal */
};

static inline bool facts_are_known(const program *p) { return p->facts && p->facts->known; }

static inline bool has_fact(const program *p, const symbol *s, unsigned fact) {
  return s && facts_are_known(p) && (p->facts->of[program_ordinal(p, s)] & fact);
}

typedef struct facts_scan facts_scan;

/* Before any worker is forked. */
facts_scan *facts_scan_new(program *p);

/* Reads one more body, or at the end works out the facts. Returns false once there is no more to
 * do. */
bool facts_scan_step(facts_scan *scan);

/* The variable that an address is within, if it is computed from that variable's name. */
symbol *facts_variable_at(const program *p, LLVMValueRef address);
