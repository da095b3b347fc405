#include "bench/step_effects.h"

#include "train/effect.h"

#include <math.h>

enum { SWEEPS = 5000 };
static const double RIDGE = 0.002;

/* The normal equations, over one variable for each step: whether it was dropped. */
typedef struct {
  double gram[STEP_COUNT][STEP_COUNT];
  double compile[STEP_COUNT], run[STEP_COUNT];
} equations;

static double dropped(const trial *t, step s) {
  return !modifier_keeps(modifier_effective(t->result.modifier), s);
}

/* The baseline is left out: so far from all other trials, it alone would steer the fit. */
static void add_subject(equations *sums, const subject *s, step_effect *effects) {
  const trial *first = s->trials + (s->trials->result.modifier == MODIFIER_BASELINE);
  const trial *end = s->trials + s->trial_count;
  double count = (double)(end - first);
  double usual[STEP_COUNT] = {0}, weight = s->weight / count;
  for (step i = 0; i < STEP_COUNT; i++) {
    for (const trial *t = first; t < end; t++) usual[i] += dropped(t, i) / count;
    effects[i].functions += usual[i] > 0;
  }
  for (const trial *t = first; t < end; t++) {
    double x[STEP_COUNT];
    for (step i = 0; i < STEP_COUNT; i++) x[i] = dropped(t, i) - usual[i];
    for (step i = 0; i < STEP_COUNT; i++) {
      sums->compile[i] += weight * x[i] * t->result.compile_ratio;
      sums->run[i] += weight * x[i] * slowdown_tamed(t->result.slowdown);
      for (step j = 0; j < STEP_COUNT; j++) sums->gram[i][j] += weight * x[i] * x[j];
    }
  }
}

/* Gauss-Seidel, which converges because the ridge makes the matrix positive definite. */
static void solve(const equations *sums, const double *target, double *solution) {
  for (unsigned sweep = 0; sweep < SWEEPS; sweep++)
    for (step i = 0; i < STEP_COUNT; i++) {
      double rest = target[i];
      for (step j = 0; j < STEP_COUNT; j++) rest -= j == i ? 0 : sums->gram[i][j] * solution[j];
      if (sums->gram[i][i] > 0) solution[i] = rest / (sums->gram[i][i] * (1 + RIDGE));
    }
}

void step_effects_fit(const corpus *data, step_effect effects[STEP_COUNT]) {
  g_autofree equations *sums = g_new0(equations, 1);
  double compile[STEP_COUNT] = {0}, run[STEP_COUNT] = {0};
  for (step i = 0; i < STEP_COUNT; i++) effects[i] = (step_effect){NAN, NAN, 0};
  for (unsigned i = 0; i < data->subjects->len; i++)
    add_subject(sums, corpus_subject(data, i), effects);
  solve(sums, sums->compile, compile);
  solve(sums, sums->run, run);
  for (step i = 0; i < STEP_COUNT; i++)
    if (effects[i].functions) effects[i] = (step_effect){-compile[i], run[i], effects[i].functions};
}
