/* regression.h: weighted ridge regression by liblinear. A fit with much shrinkage, or little data,
 * falls back on the weighted mean of its targets. No random numbers are used. */
#pragma once

#include "train/corpus.h"

/* The functions to learn from, with their inputs scaled to mean 0 and a spread of at most 1. */
typedef struct {
  GPtrArray *subjects;
  inputs *rows; /* one for each subject */
  scaling scaling;
} design;

design *design_new(const corpus *c);
void design_free(design *d);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(design, design_free)

/* One target for each row, NAN where there is none. Predictions are held within the targets' range.
 * `shrinkage` is the number of functions that it takes to move halfway from the mean. With no
 * target at all, the fit is the constant `otherwise`. */
linear regression_fit(const design *d, const double *targets, double shrinkage, double otherwise);

/* Stops liblinear from printing its progress. */
void liblinear_silence(void);
