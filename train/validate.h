/* validate.h: cross-validation by program, from archives alone. Each program's functions get
 * their plans from what the other programs taught, and are charged their own measurements. Means
 * are geometric, over programs, and so are their intervals. */
#pragma once

#include "core/progress.h"
#include "train/estimate.h"
#include "train/train.h"

// clang-format off
#define CONTROLS(X) \
  X(O2,      "O2")      /* -O2 for every function */ \
  X(SINGLE,  "single")  /* the best one modifier */ \
  X(FIXED,   "fixed")   /* the best one for each level */ \
  X(HOTNESS, "hotness") /* the best one for the function's hotness */ \
  X(RANDOM,  "random")  /* the mean of those measured on the function */ \
  X(OPTIMUM, "optimum") /* the best of those, in hindsight */
// clang-format on

/* A chooser is a control, or CONTROL_COUNT plus a learner. */
#define CONTROL_AS_ID(id, name) CONTROL_##id,
enum { CONTROLS(CONTROL_AS_ID) CONTROL_COUNT, CHOOSER_COUNT = CONTROL_COUNT + LEARNER_COUNT };
const char *chooser_name(unsigned chooser);

/* The balance doubles every second point; the middle one is the balance trained with. */
enum { CURVE_POINTS = 41 };
static const unsigned CURVE_MIDDLE = CURVE_POINTS / 2;

/* One chooser on one program at one balance. */
typedef struct {
  double speedup;  /* -O2's compile time over its own */
  double run_time; /* over -O2's */
  double cost;     /* over the optimum's: 1 + regret */
  double measured; /* the share of run time whose plans were measured; the rest take the nearest */
} program_score;

typedef struct {
  double balance;
  estimate speedup, run_time, cost;
  double measured, worst_run_time;
  unsigned worst_program;
} score;

/* What the rule learner's filter for one step achieves at one level, against always keeping it. */
typedef struct {
  double benefit, benefit_kept, cost, cost_paid;
  unsigned functions, functions_kept;
} step_study;

typedef struct {
  char **programs;
  unsigned program_count;
  double balance;
  bool has_chooser[CHOOSER_COUNT];
  program_score (*scores)[CHOOSER_COUNT][CURVE_POINTS]; /* for each program */
  step_study studies[STEP_COUNT][LEVEL_COUNT];
} validation;

/* Bit i of `learners` asks for learner i. The filter's searches limit what is learned from, not
 * what is scored. `report` may be NULL; its total is 1. */
validation *validation_new(const archive *a, const train_options *options, unsigned learners,
                           progress *report, GError **error);
void validation_free(validation *v);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(validation, validation_free)

score validation_score(const validation *v, unsigned chooser, unsigned point);

/* Finds the greatest speed-up on a chooser's curve, interpolated, whose mean run time is within
 * `run_time`. `lead` is that over the hotness control's, program by program; NaN if it has none. */
bool validation_score_within(const validation *v, unsigned chooser, double run_time, score *result,
                             estimate *lead);

double validation_balance(const validation *v, double point);

/* Sets the balance that compiles fastest while programs left out of training keep this mean run
 * time. */
bool validation_calibrate(const archive *a, train_options *options, double run_time,
                          GError **error);
