/* method.h: what differs among the objectives: how plans are sought, and how models are measured
 * afresh. Each function returns false without an error if it was interrupted. */
#pragma once

#include "train/model.h"
#include "tune/budget.h"
#include "tune/tune.h"

/* What the tuned model is compared with, or that model itself. */
typedef struct {
  const char *name;
  const char *plan; /* O2 or O3, or NULL for the model */
  const model *model;
  bool is_start; /* the tuned model must beat it */
} rival;

typedef struct {
  const tune_options *options;
  tune_report *report;
  const char *folder; /* for temporary files */
  double horizon_ms, timeout_ms;
  double run_ms; /* of the programs themselves in the first run, on average */
} tuning;

/* A round measures each rival once, starting with the first, which must work. */
typedef struct {
  double *costs;  /* NaN for one that went wrong */
  char *failure;  /* how the last rival did, if it did */
  double each_ms; /* how long the first took */
} round_result;

/* The first stays first, since its output is the right one; the others take turns. */
static inline unsigned rival_at(unsigned place, unsigned count, unsigned round) {
  return place ? 1 + (place - 1 + round) % (count - 1) : 0;
}

typedef bool round_function(tuning *t, const rival *rivals, unsigned count, unsigned round,
                            round_result *result, GError **error);
round_function jit_round, command_round;

/* Changes the starting model into the tuned one; sets no pin if nothing was measured. An
 * interruption only ends these early. */
typedef bool search_function(tuning *t, const budget *b, model *m, GError **error);
search_function total_search, speed_search, command_search;
