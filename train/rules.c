/* The rule learner, after Cavazos's LOCO: each level starts from its best fixed modifier, and
 * induced rules decide for each chosen step whether a function gets it. */
#include "train/effect.h"
#include "train/learner.h"
#include "train/ripper.h"

enum { FEWEST_EXAMPLES = 10 };
static const double PERCENT = 100;

/* Leaves out the functions that gain something, but too little to tell from noise. */
static void add_example(GArray *examples, const lesson *l, unsigned level, const subject *s,
                        const effect *e) {
  double stake_ms = lesson_stake_ms(l, level);
  double saved = 1 - e->with.slowdown / e->without.slowdown;
  bool pays = saved > 0 && member_cost_ms(&e->with, s->o2_compile_ms, stake_ms) <
                               member_cost_ms(&e->without, s->o2_compile_ms, stake_ms);
  if (pays && saved * PERCENT <= l->options->rule_threshold) return;
  labelled example = {&s->features, s->weight, pays};
  g_array_append_val(examples, example);
}

static bool add_filter(const lesson *l, unsigned level, step which, level_model *out) {
  g_autoptr(GArray) examples = g_array_new(FALSE, FALSE, sizeof(labelled));
  step_filter filter = {.step = which, .first_condition = out->conditions->len};
  double weight = 0;
  for (unsigned row = 0; row < l->design->subjects->len; row++) {
    const subject *s = l->design->subjects->pdata[row];
    effect e;
    if (!effect_of(s, which, &e)) continue;
    add_example(examples, l, level, s, &e);
    weight += s->weight;
    filter.compile_ratio += s->weight * e.with.compile_ratio / e.without.compile_ratio;
    filter.slowdown += s->weight * e.with.slowdown / e.without.slowdown;
  }
  if (examples->len < FEWEST_EXAMPLES) return false;
  filter.compile_ratio /= weight;
  filter.slowdown /= weight;
  filter.keeps_by_default = ripper_induce((const labelled *)examples->data, examples->len,
                                          l->options->seed, out->conditions);
  filter.condition_count = out->conditions->len - filter.first_condition;
  g_array_append_val(out->filters, filter);
  return true;
}

static bool can_reach_failure(const corpus *c, modifier base, modifier decided) {
  GHashTableIter iterator;
  g_hash_table_iter_init(&iterator, c->failed);
  for (void *failed = NULL; g_hash_table_iter_next(&iterator, &failed, NULL);)
    if (((*(const modifier *)failed ^ base) & ~decided) == 0) return true;
  return false;
}

void learn_rules(const lesson *l, model *m) {
  for (unsigned level = LEVEL_WARM; level < LEVEL_COUNT; level++) {
    level_model *out = &m->levels[level];
    member base = out->fixed;
    /* Where a rule turns the optimising back end on, it must come with its steps. */
    if (!modifier_keeps(base.modifier, STEP_CODEGEN) &&
        modifier_keeps(l->options->rule_steps, STEP_CODEGEN)) {
      modifier ready = base.modifier | (MODIFIER_BACK_END & ~STEP_BIT(STEP_CODEGEN));
      if (!corpus_has_failed(l->corpus, ready)) base.modifier = ready;
    }
    g_array_append_val(out->members, base);
    modifier decided = 0;
    for (step which = 0; which < STEP_COUNT; which++)
      if (modifier_keeps(l->options->rule_steps, which) &&
          !can_reach_failure(l->corpus, base.modifier, decided | STEP_BIT(which)) &&
          add_filter(l, level, which, out))
        decided |= STEP_BIT(which);
  }
}
