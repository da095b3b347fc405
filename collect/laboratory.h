/* laboratory.h: one program, set up for experiments: its hot functions are behind timing stubs,
 * each with code to refer to. Their profile is frozen, so all plans get the same unit.
 */
#pragma once

#include "collect/timing.h"
#include "collect/trial.h"

typedef struct {
  uint32_t address; /* 0 if it failed to compile */
  uint64_t hash;
  double compile_ms;
} candidate_code;

typedef struct {
  order order;
  const char *name;
  features features;
  timed_function *timed;
  candidate_code reference;
  uint64_t first_ns; /* its time in the run that set it up */
  GArray *measured;  /* of record: one for each distinct code */
} subject;

typedef struct {
  double horizon_ms;     /* the length of the run that functions are compiled for */
  double interval_ms;    /* of one version's turn */
  int lane;              /* differs among laboratories that work at the same time */
  const plan *reference; /* NULL for -O2 */
  GVariant *profile;     /* counts to use instead of a whole run's; may be NULL */
  unsigned compilers;    /* that work at once; 0 leaves one core free */
  double patience; /* a plan fails if it compiles this many times as slowly; 0 for the usual cap */
} laboratory_options;

typedef struct {
  tiering tiering;
  engine *engine;
  const job *job;
  subject **by_function; /* NULL for a cold one */
  GPtrArray *subjects;   /* those that run, hottest first */
  trial expected;
  double limit_ms;
  int lane;
  plan reference;
  double patience;
} laboratory;

/* Runs the program a few times. A process can hold one laboratory, and holds it to its end. */
laboratory *laboratory_open(const job *j, const laboratory_options *options, GError **error);

/* Compiles and links, and waits for that. */
candidate_code laboratory_compile(laboratory *lab, subject *s, const plan *p);

/* The same in steps, for many plans at once. workers_await then gives orders with these plans. */
const plan *laboratory_order(laboratory *lab, const subject *s, const plan *p);

/* Each call makes a new copy, at another address. */
candidate_code laboratory_link(laboratory *lab, const artifact *code);

/* Runs the program once, with each subject starting at that slot, or keeping to it if `pinned`. */
bool laboratory_run(laboratory *lab, unsigned slot, bool pinned, outcome *result, GError **error);
