/* record.h: one experiment: a function compiled with one modifier and timed beside its -O2
 * reference, on the same calls in the same runs. Archives hold these bytes as they are. */
#pragma once

#include "core/feature.h"
#include "core/step.h"

#define OUTCOMES(X)                     \
  X(OK, "ok")                           \
  X(COMPILER_FAILED, "compiler-failed") \
  X(PROGRAM_CRASHED, "program-crashed") \
  X(HUNG, "hung")                       \
  X(WRONG_OUTPUT, "wrong-output")
#define OUTCOME_AS_ID(id, name) OUTCOME_##id,
typedef enum { OUTCOMES(OUTCOME_AS_ID) OUTCOME_COUNT } outcome;

#define SEARCHES(X)             \
  X(RANDOM, "random")           \
  X(PROGRESSIVE, "progressive") \
  X(FEEDBACK, "feedback")       \
  X(GREEDY, "greedy")           \
  X(SIMILAR, "similar")         \
  X(LIST, "list")
#define SEARCH_AS_ID(id, name) SEARCH_##id,
typedef enum { SEARCHES(SEARCH_AS_ID) SEARCH_COUNT } search_kind;

/* Times are a function's own: with its imported callees, without other callees and probes. */
typedef struct {
  modifier modifier;
  uint64_t code_hash; /* equal for modifiers that gave the function identical code */
  uint64_t calls, total_ns, fastest_ns, slowest_ns, compile_ns;
  uint64_t reference_calls, reference_total_ns, reference_compile_ns;
  uint64_t program_ns;        /* a whole run of the program as -O2 code, for the function's share */
  uint32_t program, function; /* indices into the archive's strings */
  uint32_t run, shard;
  features features;
  uint8_t level, outcome, search;
  uint8_t unused[7];
} record;
static_assert(sizeof(record) == 256, "the archive format fixes this layout");

const char *outcome_name(outcome o);
const char *search_name(search_kind kind);

/* Whether the experiment ran and both sides have samples. */
bool record_is_measured(const record *r);

/* Time a call over the reference's, for a measured record. */
double record_slowdown(const record *r);
