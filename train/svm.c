/* The reference learner: LIBLINEAR's Crammer-Singer multi-class SVM on the ranked data set. */
#include "train/learner.h"
#include "train/rank.h"

#include <linear.h>
#include <stdlib.h>

/* The solver's time grows faster than its rows, so a larger data set is sampled evenly. */
enum { MOST_EXAMPLES = 2000, FOLDS = 5 };

static const double TOLERANCE = 0.1, SCORE_LIMIT = 1e20;

typedef struct {
  struct problem problem;
  struct feature_node *nodes;
} examples;

static examples examples_new(const data_set *d) {
  unsigned count = MIN(d->examples->len, MOST_EXAMPLES);
  examples e = {
      {(int)count, FEATURE_COUNT, g_new(double, count), g_new(struct feature_node *, count), -1},
      g_new(struct feature_node, (size_t)count * (FEATURE_COUNT + 1))};
  struct feature_node *node = e.nodes;
  for (size_t i = 0; i < count; i++) {
    size_t index = i * d->examples->len / count;
    inputs x = data_set_row(d, index);
    e.problem.y[i] = g_array_index(d->examples, example, index).class_index + 1;
    e.problem.x[i] = node;
    for (int f = 0; f < FEATURE_COUNT; f++)
      if (x.value[f] != 0) *node++ = (struct feature_node){f + 1, x.value[f]};
    *node++ = (struct feature_node){.index = -1};
  }
  return e;
}

static void examples_clear(examples *e) {
  g_free(e->problem.y);
  g_free((void *)e->problem.x);
  g_free(e->nodes);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(examples, examples_clear)

static double cross_validated_c(const struct problem *problem, struct parameter parameter) {
  static const double choices[] = {0.01, 0.1, 1, 10};
  if (problem->l < FOLDS) return 1;
  g_autofree double *predicted = g_new(double, (size_t)problem->l);
  double best = 0;
  int most_right = -1;
  for (size_t k = 0; k < G_N_ELEMENTS(choices); k++) {
    parameter.C = choices[k];
    cross_validation(problem, &parameter, FOLDS, predicted);
    int right = 0;
    for (int i = 0; i < problem->l; i++) right += predicted[i] == problem->y[i];
    if (right <= most_right) continue;
    most_right = right;
    best = choices[k];
  }
  return best;
}

/* The scaling is folded into the weights, so that scores are linear in the raw features. */
static linear class_score(const struct model *solution, int k, const scaling *s) {
  linear score = {.low = -SCORE_LIMIT, .high = SCORE_LIMIT};
  for (int f = 0; f < FEATURE_COUNT; f++) {
    score.weight[f] = solution->w[f * solution->nr_class + k] * s->scale[f];
    score.intercept -= score.weight[f] * s->shift[f];
  }
  return score;
}

static void learn_level(const lesson *l, unsigned level, level_model *out) {
  g_autoptr(data_set) d = data_set_new(l->corpus, level, &l->options->rank);
  g_auto(examples) e = examples_new(d);
  struct parameter parameter = {.solver_type = MCSVM_CS, .eps = TOLERANCE, .C = l->options->svm_c};
  srand(l->options->seed); /* liblinear shuffles with rand() */
  if (parameter.C == 0) parameter.C = cross_validated_c(&e.problem, parameter);
  struct model *solution = train(&e.problem, &parameter);
  for (int k = 0; k < solution->nr_class; k++) {
    member average =
        survey_average(l->survey, g_array_index(d->classes, modifier, solution->label[k] - 1));
    linear score = class_score(solution, k, &d->scaling);
    g_array_append_val(out->members, average);
    g_array_append_val(out->linears, score);
  }
  free_and_destroy_model(&solution);
}

void learn_svm(const lesson *l, model *m) {
  liblinear_silence();
  for (unsigned level = LEVEL_WARM; level < LEVEL_COUNT; level++)
    learn_level(l, level, &m->levels[level]);
}
