#include "train/validate.h"

#include "train/effect.h"
#include "train/predict.h"
#include "train/survey.h"

#include <math.h>

/* Each fold trains anew, so one for each of many programs would take quadratic time. */
enum { MOST_LEFT_OUT_ALONE = 32, GROUPS = 10 };

/* What was learned without one program, or one group of them. */
typedef struct {
  corpus *corpus;
  survey *survey;
  model *models[LEARNER_COUNT];
} fold;

/* One program's functions. */
typedef struct {
  const subject *first, *end;
  double share, o2_compile_ms; /* their sums */
} held_out;

const char *chooser_name(unsigned chooser) {
#define AS_NAME(id, name) name,
  static const char *const names[] = {CONTROLS(AS_NAME)};
  return chooser < CONTROL_COUNT ? names[chooser] : learner_name(chooser - CONTROL_COUNT);
}

double validation_balance(const validation *v, double point) {
  return v->balance * exp2((point - CURVE_MIDDLE) / 2);
}

static void fold_clear(fold *f) {
  corpus_free(f->corpus);
  survey_free(f->survey);
  for (learner l = 0; l < LEARNER_COUNT; l++) model_free(f->models[l]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(fold, fold_clear)

static bool fold_learn(fold *f, const validation *v, const archive *a, train_options options,
                       unsigned number, unsigned fold_count, GError **error) {
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  if (options.filter.excluded) g_strv_builder_addv(builder, (const char **)options.filter.excluded);
  for (unsigned i = number; i < v->program_count; i += fold_count)
    g_strv_builder_add(builder, v->programs[i]);
  g_auto(GStrv) excluded = g_strv_builder_end(builder);
  options.filter.excluded = (const char *const *)excluded;
  f->corpus = corpus_new(a, &options.filter, error);
  if (!f->corpus) return false;
  f->survey = survey_new(f->corpus);
  for (options.learner = 0; options.learner < LEARNER_COUNT; options.learner++)
    if (v->has_chooser[CONTROL_COUNT + options.learner])
      f->models[options.learner] = train_on_corpus(a, f->corpus, &options);
  return true;
}

/* A few steps change the code far more than the others do. */
static int distance(modifier a, modifier b) {
  enum { MAJOR_WEIGHT = 8 };
  static const modifier MAJOR = STEP_BIT(STEP_CODEGEN) | STEP_BIT(STEP_SELECTION_DAG) |
                                STEP_BIT(STEP_INLINE) | STEP_BIT(STEP_VECTORIZE);
  modifier difference = modifier_effective(a) ^ modifier_effective(b);
  return __builtin_popcountll(difference) + MAJOR_WEIGHT * __builtin_popcountll(difference & MAJOR);
}

static member nearest_measurement(const subject *s, modifier m) {
  const trial *best = subject_trial(s, m);
  if (best) return best->result;
  best = s->trials;
  for (const trial *t = s->trials; t < s->trials + s->trial_count; t++)
    if (distance(t->result.modifier, m) < distance(best->result.modifier, m)) best = t;
  return best->result;
}

static member mean_measurement(const subject *s) {
  member mean = {0};
  for (const trial *t = s->trials; t < s->trials + s->trial_count; t++) {
    mean.compile_ratio += t->result.compile_ratio / s->trial_count;
    mean.slowdown += t->result.slowdown / s->trial_count;
  }
  return mean;
}

static member best_measurement(const subject *s, double stake_ms) {
  const member *best = &s->trials->result;
  for (const trial *t = s->trials; t < s->trials + s->trial_count; t++)
    if (member_cost_ms(&t->result, s->o2_compile_ms, stake_ms) <
        member_cost_ms(best, s->o2_compile_ms, stake_ms))
      best = &t->result;
  return *best;
}

/* One chooser at one balance. */
typedef struct {
  const fold *fold;
  unsigned chooser;
  tradeoff tradeoff;
  modifier single;
} entrant;

static modifier choice_for(const entrant *e, const subject *s) {
  double hotness_ms = subject_hotness_ms(s);
  policy_query query = {&s->features, level_for_hotness(hotness_ms), hotness_ms, NULL};
  switch (e->chooser) {
  case CONTROL_O2: return MODIFIER_O2;
  case CONTROL_SINGLE: return e->single;
  case CONTROL_FIXED:
    hotness_ms = level_typical_hotness_ms(query.level);
    __attribute__((fallthrough));
  case CONTROL_HOTNESS:
    return survey_best(e->fold->survey, tradeoff_stake_ms(e->tradeoff, hotness_ms)).modifier;
  default:
    return model_choose(e->fold->models[e->chooser - CONTROL_COUNT], &query, e->tradeoff.balance)
        .plan.modifier;
  }
}

static member result_for(const entrant *e, const subject *s, double stake_ms, bool *measured) {
  *measured = true;
  if (e->chooser == CONTROL_RANDOM) return mean_measurement(s);
  if (e->chooser == CONTROL_OPTIMUM) return best_measurement(s, stake_ms);
  modifier chosen = choice_for(e, s);
  member result = nearest_measurement(s, chosen);
  *measured = distance(result.modifier, chosen) == 0;
  return result;
}

static program_score score_program(const entrant *e, const held_out *p) {
  double compile_ms = 0, lost_share = 0, measured_share = 0, cost_ms = 0, least_ms = 0;
  for (const subject *s = p->first; s < p->end; s++) {
    double stake_ms = tradeoff_stake_ms(e->tradeoff, subject_hotness_ms(s));
    bool measured = false;
    member result = result_for(e, s, stake_ms, &measured), best = best_measurement(s, stake_ms);
    compile_ms += s->o2_compile_ms * result.compile_ratio;
    lost_share += s->share * (result.slowdown - 1);
    if (measured) measured_share += s->share;
    cost_ms += member_cost_ms(&result, s->o2_compile_ms, stake_ms);
    least_ms += member_cost_ms(&best, s->o2_compile_ms, stake_ms);
  }
  /* What no function holds, such as time in libraries, is the same under every plan. */
  return (program_score){p->o2_compile_ms / compile_ms, 1 + lost_share / fmax(1, p->share),
                         cost_ms / least_ms, measured_share / p->share};
}

static void study_filter(step_study *study, const level_model *l, const step_filter *f,
                         const held_out *p) {
  for (const subject *s = p->first; s < p->end; s++) {
    effect e;
    if (!effect_of(s, f->step, &e)) continue;
    double benefit = s->share * (e.without.slowdown - e.with.slowdown);
    double cost =
        s->o2_compile_ms * (e.with.compile_ratio - e.without.compile_ratio) / p->o2_compile_ms;
    study->functions++;
    study->benefit += benefit;
    study->cost += cost;
    if (!filter_keeps(l, f, &s->features)) continue;
    study->functions_kept++;
    study->benefit_kept += benefit;
    study->cost_paid += cost;
  }
}

static void score_fold(validation *v, const fold *f, tradeoff t, const held_out *p) {
  for (unsigned point = 0; point < CURVE_POINTS; point++) {
    t.balance = validation_balance(v, point);
    entrant e = {f, 0, t, survey_best_single(f->survey, f->corpus, t).modifier};
    for (; e.chooser < CHOOSER_COUNT; e.chooser++)
      if (v->has_chooser[e.chooser])
        v->scores[p->first->program][e.chooser][point] = score_program(&e, p);
  }
  for (unsigned level = LEVEL_WARM; f->models[LEARNER_RULES] && level < LEVEL_COUNT; level++) {
    const level_model *l = &f->models[LEARNER_RULES]->levels[level];
    for (unsigned i = 0; i < l->filters->len; i++) {
      const step_filter *filter = &g_array_index(l->filters, step_filter, i);
      study_filter(&v->studies[filter->step][level], l, filter, p);
    }
  }
}

static held_out next_program(const subject *first, const subject *end) {
  held_out p = {.first = first, .end = first};
  for (; p.end < end && p.end->program == first->program; p.end++) {
    p.share += p.end->share;
    p.o2_compile_ms += p.end->o2_compile_ms;
  }
  return p;
}

validation *validation_new(const archive *a, const train_options *options, unsigned learners,
                           progress *report, GError **error) {
  if (!train_check_options(options, error)) return NULL;
  g_autoptr(corpus) all =
      corpus_new(a, &(corpus_filter){.excluded = options->filter.excluded}, error);
  if (!all) return NULL;
  if (all->programs->len < 2) {
    error_set(error, "cross-validation needs two programs or more; the archives hold only %s",
              (const char *)all->programs->pdata[0]);
    return NULL;
  }
  g_autoptr(validation) v = g_new0(validation, 1);
  v->programs = corpus_programs_new(all);
  v->program_count = all->programs->len;
  v->balance = options->tradeoff.balance;
  v->scores = g_malloc0_n(v->program_count, sizeof *v->scores);
  for (unsigned chooser = 0; chooser < CHOOSER_COUNT; chooser++)
    v->has_chooser[chooser] = chooser < CONTROL_COUNT || learners >> (chooser - CONTROL_COUNT) & 1;

  const subject *next = corpus_subject(all, 0), *end = next + all->subjects->len;
  g_autofree held_out *programs = g_new(held_out, v->program_count);
  for (unsigned i = 0; i < v->program_count; i++)
    next = (programs[i] = next_program(next, end)).end;
  unsigned fold_count = v->program_count <= MOST_LEFT_OUT_ALONE ? v->program_count : GROUPS;
  for (unsigned number = 0; number < fold_count; number++) {
    progress_update(report, (double)number / fold_count, "without %s%s", v->programs[number],
                    fold_count < v->program_count ? " and others" : "");
    g_auto(fold) f = {0};
    if (!fold_learn(&f, v, a, *options, number, fold_count, error)) return NULL;
    for (unsigned i = number; i < v->program_count; i += fold_count)
      score_fold(v, &f, options->tradeoff, &programs[i]);
  }
  return g_steal_pointer(&v);
}

void validation_free(validation *v) {
  if (!v) return;
  g_strfreev(v->programs);
  g_free(v->scores);
  g_free(v);
}

bool validation_calibrate(const archive *a, train_options *options, double run_time,
                          GError **error) {
  /* What is learned depends on the balance, so the first answer is only near the right one. */
  enum { ROUNDS = 2 };
  for (unsigned round = 0; round < ROUNDS; round++) {
    g_autoptr(validation) v = validation_new(a, options, 1U << options->learner, NULL, error);
    if (!v) return false;
    score within;
    estimate lead;
    if (!validation_score_within(v, CONTROL_COUNT + options->learner, run_time, &within, &lead))
      return fail(error,
                  "no balance gives the %s learner a run time of at most %g; --cross-validate "
                  "--details shows its curve",
                  learner_name(options->learner), run_time);
    options->tradeoff.balance = within.balance;
  }
  return true;
}
