#include "train/learner.h"

#include <math.h>
#include <string.h>

static const double O2_COMPILE_SHRINKAGE = 2;

/* Programs hold functions far smaller and larger than any in the training set. */
static const double O2_COMPILE_LOG_MARGIN = 3;

train_options train_default_options(void) {
  static const train_options defaults = {
      .learner = LEARNER_FOREST,
      .tradeoff = {.balance = 3, .hotness_exponent = 1},
      .seed = 1,
      .portfolio = 8,
      .shrinkage = 100,
      .rank = {.top = 1, .trim = 2, .classes = 128},
      .svm_c = 10,
      .rule_steps = STEP_BIT(STEP_CODEGEN) | STEP_BIT(STEP_GREEDY) | STEP_BIT(STEP_SCHEDULER),
      .rule_threshold = 2};
  return defaults;
}

static bool check_range(const char *name, double value, double low, double high, GError **error) {
  return (value >= low && value <= high) ||
         fail(error, "%s must be between %g and %g, not %g", name, low, high, value);
}

bool train_check_options(const train_options *o, GError **error) {
  static const double TINY = 1e-6, VAST = 1e6, LEAST_EXPONENT = 0.1;
  return check_range("--balance", o->tradeoff.balance, TINY, VAST, error) &&
         check_range("--hotness-exponent", o->tradeoff.hotness_exponent, LEAST_EXPONENT, 1,
                     error) &&
         check_range("--portfolio", o->portfolio, 2, VAST, error) &&
         check_range("--shrinkage", o->shrinkage, TINY, VAST, error) &&
         check_range("--top", o->rank.top, 0, VAST, error) &&
         check_range("--within", o->rank.within, 0, VAST, error) &&
         check_range("--trim", o->rank.trim, 0, VAST, error) &&
         check_range("--classes", o->rank.classes, 0, VAST, error) &&
         check_range("--svm-c", o->svm_c, 0, VAST, error) &&
         check_range("--threshold", o->rule_threshold, 0, VAST, error);
}

bool steps_parse(const char *text, modifier *steps, GError **error) {
  *steps = strcmp(text, "all") == 0 ? MODIFIER_O2 : 0;
  if (*steps) return true;
  g_auto(GStrv) names = g_strsplit(text, ",", 0);
  for (char **name = names; *name; name++) {
    step s = 0;
    while (s < STEP_COUNT && strcmp(g_strstrip(*name), step_name(s)) != 0) s++;
    if (s == STEP_COUNT)
      return fail(error, "unknown step '%s'; `jitune explain 0x0` lists them", *name);
    *steps |= STEP_BIT(s);
  }
  return true;
}

static linear fit_o2_compile_time(const design *d) {
  g_autofree double *targets = g_new(double, d->subjects->len);
  for (unsigned row = 0; row < d->subjects->len; row++)
    targets[row] = log(((const subject *)d->subjects->pdata[row])->o2_compile_ms);
  linear fit = regression_fit(d, targets, O2_COMPILE_SHRINKAGE, 0);
  fit.low -= O2_COMPILE_LOG_MARGIN;
  fit.high += O2_COMPILE_LOG_MARGIN;
  return fit;
}

model *train_on_corpus(const archive *a, const corpus *c, const train_options *options) {
  static void (*const learners[LEARNER_COUNT])(const lesson *,
                                               model *) = {[LEARNER_COST] = learn_cost,
                                                           [LEARNER_FOREST] = learn_cost,
                                                           [LEARNER_SVM] = learn_svm,
                                                           [LEARNER_RULES] = learn_rules};
  g_autoptr(survey) averages = survey_new(c);
  g_autoptr(design) d = design_new(c);
  const lesson l = {options, c, averages, d};

  model *m = model_new();
  m->core = (model_core){.learner = options->learner,
                         .record_count = c->record_count,
                         .function_count = c->subjects->len,
                         .tradeoff = options->tradeoff,
                         .single = survey_best_single(averages, c, options->tradeoff),
                         .derived = d->scaling,
                         .log_o2_compile = fit_o2_compile_time(d)};
  m->programs = corpus_programs_new(c);
  m->llvm_version = g_strdup(a->llvm_version ? a->llvm_version : JITUNE_LLVM_VERSION);
  m->cpu = g_strdup(a->cpu ? a->cpu : "unknown CPU");
  for (unsigned level = LEVEL_WARM; level < LEVEL_COUNT; level++)
    m->levels[level].fixed = survey_best(averages, lesson_stake_ms(&l, level));
  learners[options->learner](&l, m);
  return m;
}

model *train_model(const archive *a, const train_options *options, GError **error) {
  if (!train_check_options(options, error)) return NULL;
  g_autoptr(corpus) c = corpus_new(a, &options->filter, error);
  return c ? train_on_corpus(a, c, options) : NULL;
}
