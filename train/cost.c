/* The two cost-sensitive learners: fit each promising modifier's compile time and slowdown, then
 * give each level the few modifiers among which those fits choose best. They differ in whether
 * slowdowns come from linear fits or from a forest. */
#include "train/learner.h"

#include <math.h>

enum { MOST_CANDIDATES = FOREST_MOST_OUTPUTS, STAKE_COUNT = 3 };

/* A portfolio also serves functions that are untypical of their level, and other balances. */
static const double STAKE_FACTORS[STAKE_COUNT] = {0.2, 1, 5};

/* Compile times are far less noisy than run times. */
static const double COMPILE_SHRINKAGE_SHARE = 0.2;

/* Taking the least of several predictions favours those that err downwards, so none may explain
 * away more than this share of its modifier's average slowdown. */
static const double MOST_EXPLAINED = 0.8;

/* A modifier measured on this much of the corpus is a candidate whatever its average. */
static const double WIDE_COVERAGE = 0.5;

/* The slowdown that, with -O2's compile time, sets the scale of the costs at one stake. */
static const double TYPICAL_LOSS = 0.1;

typedef struct {
  member average;
  linear fits[2];           /* log compile ratio, slowdown */
  member *predicted, *real; /* for each row of the design; unmeasured rows take the prediction */
} candidate;

typedef struct {
  const survey_row *row;
  double excess; /* its cost over the best fixed modifier's, at the level where that is least */
} prospect;

static int by_promise(const void *a, const void *b) {
  const prospect *x = a, *y = b;
  int wider = (y->row->coverage >= WIDE_COVERAGE) - (x->row->coverage >= WIDE_COVERAGE);
  return wider ? wider : COMPARE(x->excess, y->excess);
}

static GArray *prospects_new(const lesson *l, const model *m) {
  GArray *prospects = g_array_new(FALSE, FALSE, sizeof(prospect));
  double o2_ms = l->survey->o2_compile_ms;
  for (unsigned i = 0; i < l->survey->rows->len; i++) {
    prospect p = {&g_array_index(l->survey->rows, survey_row, i), INFINITY};
    for (unsigned level = LEVEL_WARM; level < LEVEL_COUNT; level++) {
      double stake_ms = lesson_stake_ms(l, level);
      p.excess = fmin(p.excess, member_cost_ms(&p.row->average, o2_ms, stake_ms) /
                                    member_cost_ms(&m->levels[level].fixed, o2_ms, stake_ms));
    }
    if (p.row->average.modifier != MODIFIER_O2) g_array_append_val(prospects, p);
  }
  g_array_sort(prospects, by_promise);
  return g_array_set_size(prospects, MIN(prospects->len, MOST_CANDIDATES - 1));
}

static void fit_candidate(const lesson *l, candidate *c) {
  const design *d = l->design;
  unsigned count = d->subjects->len;
  g_autofree double *log_compile = g_new(double, count);
  g_autofree double *slowdown = g_new(double, count);
  for (unsigned row = 0; row < count; row++) {
    const trial *t = subject_trial(d->subjects->pdata[row], c->average.modifier);
    log_compile[row] = t ? log(t->result.compile_ratio) : NAN;
    slowdown[row] = t ? slowdown_tamed(t->result.slowdown) : NAN;
  }
  double shrinkage = l->options->shrinkage;
  c->fits[0] = regression_fit(d, log_compile, shrinkage * COMPILE_SHRINKAGE_SHARE,
                              log(c->average.compile_ratio));
  linear *fit = &c->fits[1];
  *fit = regression_fit(d, slowdown, shrinkage, c->average.slowdown);
  /* Inputs have mean 0, so this moves the mean prediction to the survey's, doubt included. */
  fit->intercept = fmax(fit->intercept, c->average.slowdown);
  fit->low = c->average.slowdown - MOST_EXPLAINED * fmax(0, c->average.slowdown - 1);
  fit->high = fmax(fit->high, c->average.slowdown);

  c->predicted = g_new(member, count);
  c->real = g_new(member, count);
  for (unsigned row = 0; row < count; row++) {
    c->predicted[row] = (member){c->average.modifier, exp(linear_value(&c->fits[0], &d->rows[row])),
                                 linear_value(fit, &d->rows[row])};
    c->real[row] = isnan(slowdown[row])
                       ? c->predicted[row]
                       : (member){c->average.modifier, exp(log_compile[row]), slowdown[row]};
  }
}

/* What the portfolio so far would choose for one function at one stake. */
typedef struct {
  double predicted_ms, real_ms;
} pick;

static size_t pick_count(const lesson *l) { return (size_t)STAKE_COUNT * l->design->subjects->len; }

/* How much the measured cost falls when the model may also choose this candidate. Choices follow
 * predictions, so a candidate gains nothing from timings that were merely lucky. */
static double gain_from(const lesson *l, unsigned level, const candidate *c, pick *picks,
                        bool adopt) {
  double gain = 0, level_stake_ms = lesson_stake_ms(l, level);
  for (size_t i = 0; i < pick_count(l); i++) {
    size_t row = i / STAKE_COUNT;
    const subject *s = l->design->subjects->pdata[row];
    double stake_ms = level_stake_ms * STAKE_FACTORS[i % STAKE_COUNT];
    pick offer = {member_cost_ms(&c->predicted[row], s->o2_compile_ms, stake_ms),
                  member_cost_ms(&c->real[row], s->o2_compile_ms, stake_ms)};
    if (offer.predicted_ms >= picks[i].predicted_ms) continue;
    double scale_ms = l->survey->o2_compile_ms + stake_ms * TYPICAL_LOSS;
    gain += s->weight * (picks[i].real_ms - offer.real_ms) / scale_ms;
    if (adopt) picks[i] = offer;
  }
  return gain;
}

/* The first candidate is -O2, which every portfolio holds. */
static void choose_portfolio(const lesson *l, unsigned level, const candidate *candidates,
                             unsigned count, level_model *out) {
  g_autofree pick *picks = g_new(pick, pick_count(l));
  for (size_t i = 0; i < pick_count(l); i++) picks[i] = (pick){INFINITY, 0};
  for (const candidate *next = candidates; next && out->members->len < l->options->portfolio;) {
    gain_from(l, level, next, picks, true);
    g_array_append_val(out->members, next->average);
    g_array_append_vals(out->linears, next->fits, l->options->learner == LEARNER_COST ? 2 : 1);
    next = NULL;
    double best = 0;
    for (const candidate *c = candidates; c < candidates + count; c++) {
      double gain = gain_from(l, level, c, picks, false);
      if (gain <= best) continue;
      best = gain;
      next = c;
    }
  }
}

static void predict_by_forest(const lesson *l, candidate *candidates, unsigned count, forest *f) {
  const design *d = l->design;
  unsigned rows = d->subjects->len;
  g_autofree double *weights = g_new(double, rows);
  g_autofree double *targets = g_new(double, (size_t)rows *count);
  double averages[MOST_CANDIDATES], outputs[MOST_CANDIDATES];
  for (unsigned i = 0; i < count; i++) {
    averages[i] = candidates[i].average.slowdown;
    g_array_append_val(f->modifiers, candidates[i].average.modifier);
  }
  for (size_t row = 0; row < rows; row++) {
    const subject *s = d->subjects->pdata[row];
    weights[row] = s->weight;
    for (unsigned i = 0; i < count; i++) {
      const trial *t = subject_trial(s, candidates[i].average.modifier);
      targets[row * count + i] = t ? slowdown_tamed(t->result.slowdown) : NAN;
    }
  }
  forest_grow(f, &(forest_examples){rows, d->rows, weights, targets, averages},
              (uint32_t)l->options->seed);
  for (size_t row = 0; row < rows; row++) {
    forest_predict(f, &d->rows[row], outputs);
    for (unsigned i = 0; i < count; i++) {
      candidates[i].predicted[row].slowdown = outputs[i];
      if (isnan(targets[row * count + i])) candidates[i].real[row].slowdown = outputs[i];
    }
  }
}

static void keep_members_only(model *m, const candidate *candidates, unsigned count) {
  bool wanted[MOST_CANDIDATES] = {false};
  for (const level_model *l = m->levels; l < m->levels + LEVEL_COUNT; l++)
    for (unsigned i = 0; i < count; i++)
      for (unsigned j = 0; j < l->members->len; j++)
        wanted[i] |=
            g_array_index(l->members, member, j).modifier == candidates[i].average.modifier;
  forest_keep(&m->forest, wanted);
}

void learn_cost(const lesson *l, model *m) {
  g_autoptr(GArray) prospects = prospects_new(l, m);
  unsigned count = prospects->len + 1;
  g_autofree candidate *candidates = g_new(candidate, count);
  for (unsigned i = 0; i < count; i++) {
    candidates[i].average = i ? g_array_index(prospects, prospect, i - 1).row->average
                              : survey_average(l->survey, MODIFIER_O2);
    fit_candidate(l, &candidates[i]);
  }
  if (l->options->learner == LEARNER_FOREST) predict_by_forest(l, candidates, count, &m->forest);
  for (unsigned level = LEVEL_WARM; level < LEVEL_COUNT; level++)
    choose_portfolio(l, level, candidates, count, &m->levels[level]);
  keep_members_only(m, candidates, count);
  for (unsigned i = 0; i < count; i++) {
    g_free(candidates[i].predicted);
    g_free(candidates[i].real);
  }
}
