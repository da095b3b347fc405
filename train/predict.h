/* predict.h: a model's answers. They allocate nothing, change nothing and cannot fail.
 * A `balance` of 0 stands for the one that the model was trained with. */
#pragma once

#include "train/model.h"

/* A query as the model sees it. */
typedef struct {
  const model *model;
  const features *features;
  unsigned level; /* the query's, unless another balance moves it */
  double o2_compile_ms, stake_ms;
  inputs inputs;                         /* those that the learner's linear functions take */
  double slowdowns[FOREST_MOST_OUTPUTS]; /* that the forest predicts from them */
} situation;

situation situation_of(const model *m, const policy_query *query, double balance);

/* The prediction for one of the level's members; the lowest `rank` wins. */
member situation_member(const situation *s, unsigned index, double *rank);
unsigned situation_best_member(const situation *s);

/* The first condition of the first rule that matches, or NULL. */
const condition *rules_match(const condition *rules, unsigned count, const features *vector);
const condition *filter_match(const level_model *l, const step_filter *f, const features *vector);
bool filter_keeps(const level_model *l, const step_filter *f, const features *vector);

/* The cheapest of the function's pins, or else of those for all others; NULL without any. */
const pin *situation_pin(const situation *s, const char *function);

/* A pin comes before any prediction. Its plan borrows from the model. */
policy_choice model_choose(const model *m, const policy_query *query, double balance);
policy_choice model_choose_fixed(const model *m, const policy_query *query, double balance);
