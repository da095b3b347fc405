/* survey.h: what each modifier does on average, whatever the function. A modifier that was tried
 * on only part of the corpus is charged for the doubt, so that luck does not pass for merit. */
#pragma once

#include "train/corpus.h"

typedef struct {
  member average;
  double coverage; /* the share of the corpus's weight that it was measured on */
} survey_row;

typedef struct {
  GArray *rows;         /* by ascending modifier, without those that failed; -O2 is always there */
  GArray *front;        /* of member: those that no other beats in both compile and run time */
  double o2_compile_ms; /* of the average function */
} survey;

survey *survey_new(const corpus *c);
void survey_free(survey *s);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(survey, survey_free)

/* For a modifier of the survey. */
member survey_average(const survey *s, modifier m);

/* The cheapest modifier for the average function. */
member survey_best(const survey *s, double stake_ms);

/* The cheapest modifier for all of the corpus's functions at once. */
member survey_best_single(const survey *s, const corpus *c, tradeoff t);
