/* learner.h: what train_model() calls. A learner gets a model whose core and fixed modifiers are
 * set, and gives every optimised level at least one member, none of which ever failed. */
#pragma once

#include "train/regression.h"
#include "train/survey.h"
#include "train/train.h"

typedef struct {
  const train_options *options;
  const corpus *corpus;
  const survey *survey;
  const design *design;
} lesson;

void learn_cost(const lesson *l, model *m);
void learn_svm(const lesson *l, model *m);
void learn_rules(const lesson *l, model *m);

static inline double lesson_stake_ms(const lesson *l, unsigned level) {
  return tradeoff_stake_ms(l->options->tradeoff, level_typical_hotness_ms(level));
}
