/* train.h: from records to a model. The same records and options give the same bytes, in whatever
 * order the records come. */
#pragma once

#include "train/corpus.h"

/* Which experiments become the SVM's examples. Both limits apply; 0 lifts one. */
typedef struct {
  unsigned top;     /* at most this many modifiers for each feature vector */
  double within;    /* only those whose cost is within this percentage of the best */
  unsigned trim;    /* drops classes with fewer examples */
  unsigned classes; /* keeps at most this many classes, the most frequent */
} rank_options;

typedef struct {
  learner learner;
  corpus_filter filter;
  tradeoff tradeoff;
  uint32_t seed;

  unsigned portfolio; /* cost: the most members that a level may have */
  double shrinkage;   /* cost: see regression_fit() */

  rank_options rank; /* svm */
  double svm_c;      /* svm: 0 chooses it by cross-validation */

  modifier rule_steps;   /* rules: the steps to decide */
  double rule_threshold; /* rules: the percentage of run time that a step must save to count */
} train_options;

train_options train_default_options(void);
bool train_check_options(const train_options *options, GError **error);

model *train_model(const archive *a, const train_options *options, GError **error);

/* For checked options and the corpus that their filter gives. */
model *train_on_corpus(const archive *a, const corpus *c, const train_options *options);

/* Reads step names separated by commas, or "all". */
bool steps_parse(const char *text, modifier *steps, GError **error);
