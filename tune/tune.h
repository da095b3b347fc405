/* tune.h: search, train and confirm as one job within one budget. The output is replaced only by a
 * model that fresh runs found better than what the job started from. What the search has learned
 * stays in a file beside it, so the same job goes on from there. */
#pragma once

#include "core/suite.h"
#include "train/estimate.h"

#include <stdint.h>

typedef enum { OBJECTIVE_TOTAL, OBJECTIVE_SPEED, OBJECTIVE_COMMAND } objective;
typedef enum { SCORE_TIME, SCORE_LOWER, SCORE_HIGHER, SCORE_COUNT } score_kind;

const char *score_name(score_kind kind);

typedef struct {
  const char *run, *build; /* for the shell; `build` may be NULL, and is not timed */
  score_kind score;
  bool passes_only;
} command_options;

typedef struct {
  objective objective;
  const suite *programs;
  const struct sweep_place *place; /* for the total: where its sweep runs */
  command_options command;
  const char *jitune; /* the program's absolute path */
  const char *output;
  const char *model; /* to start from; NULL for the output if that exists, or else the embedded */
  double budget_ms;
  double horizon_ms, timeout_ms; /* 0 to go by the first run */
  unsigned most_rounds;          /* of an ordered search; 0 for no limit */
  unsigned most_runs;            /* of each model in the confirmation */
  uint32_t seed;
  bool ignore_output;
} tune_options;

/* An ordered plan that the search found. */
typedef struct {
  char *function; /* PIN_OTHERS for the rest of them, or for a command */
  char *edits;
  double share, ratio; /* of the run; its cost over -O3's */
  unsigned steps;
} tune_finding;

typedef struct {
  char *name;
  estimate ratio; /* the tuned model's cost over this one's; NaN if either went wrong */
} tune_comparison;

typedef struct {
  GArray *findings, *comparisons;
  size_t experiments; /* with those of earlier jobs */
  unsigned pinned_functions, runs;
  bool interrupted;
  char *state;     /* the path of the file to go on from */
  char *rejection; /* why the output is not the tuned model; NULL if it is */
  char *instead;   /* the name of what was written then; NULL if nothing was */
} tune_report;

tune_report tune_report_new(void);
void tune_report_clear(tune_report *report);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(tune_report, tune_report_clear)

/* A first SIGINT or SIGTERM ends the search, and a second the short confirmation that follows. */
bool tune(const tune_options *options, tune_report *report, GError **error);
