#include "train/predict.h"

#include <math.h>

situation situation_of(const model *m, const policy_query *query, double balance) {
  const model_core *core = &m->core;
  tradeoff t = core->tradeoff;
  situation s = {.model = m, .features = query->features};
  s.level = CLAMP(query->level, (unsigned)LEVEL_WARM, (unsigned)LEVEL_TOP);
  if (balance > 0 && balance != t.balance) {
    /* Each level was trained for a range of stakes: go to the one that holds the new stake. */
    s.level =
        level_for_hotness(query->hotness_ms * pow(balance / t.balance, 1 / t.hotness_exponent));
    t.balance = balance;
  }
  s.stake_ms = tradeoff_stake_ms(t, query->hotness_ms);
  s.inputs = inputs_scale(inputs_derive(query->features), &core->derived);
  s.o2_compile_ms = exp(linear_value(&core->log_o2_compile, &s.inputs));
  if (core->learner == LEARNER_SVM) s.inputs = inputs_raw(query->features);
  forest_predict(&m->forest, &s.inputs, s.slowdowns);
  return s;
}

const condition *rules_match(const condition *rules, unsigned count, const features *vector) {
  unsigned start = 0;
  bool holds = true;
  for (unsigned i = 0; i < count; i++) {
    holds &= (vector->value[rules[i].feature] >= rules[i].bound) == (rules[i].at_least != 0);
    if (!rules[i].ends_rule) continue;
    if (holds) return &rules[start];
    start = i + 1;
    holds = true;
  }
  return NULL;
}

const condition *filter_match(const level_model *l, const step_filter *f, const features *vector) {
  if (!f->condition_count) return NULL;
  return rules_match(&g_array_index(l->conditions, condition, f->first_condition),
                     f->condition_count, vector);
}

bool filter_keeps(const level_model *l, const step_filter *f, const features *vector) {
  return (filter_match(l, f, vector) == NULL) == (f->keeps_by_default != 0);
}

static void apply_filters(const level_model *l, const features *vector, member *m) {
  for (unsigned i = 0; i < l->filters->len; i++) {
    const step_filter *f = &g_array_index(l->filters, step_filter, i);
    bool keeps = filter_keeps(l, f, vector);
    if (keeps == modifier_keeps(m->modifier, f->step)) continue;
    m->modifier ^= STEP_BIT(f->step);
    m->compile_ratio *= keeps ? f->compile_ratio : 1 / f->compile_ratio;
    m->slowdown *= keeps ? f->slowdown : 1 / f->slowdown;
  }
}

member situation_member(const situation *s, unsigned index, double *rank) {
  const level_model *l = &s->model->levels[s->level];
  const linear *linears = (const linear *)l->linears->data;
  member m = g_array_index(l->members, member, index);
  if (s->model->core.learner == LEARNER_COST) {
    const linear *pair = &linears[(size_t)2 * index];
    m.compile_ratio = exp(linear_value(&pair[0], &s->inputs));
    m.slowdown = linear_value(&pair[1], &s->inputs);
  }
  if (s->model->core.learner == LEARNER_FOREST)
    m.compile_ratio = exp(linear_value(&linears[index], &s->inputs));
  const GArray *outputs = s->model->forest.modifiers;
  for (unsigned o = 0; o < outputs->len; o++)
    if (g_array_index(outputs, modifier, o) == m.modifier) m.slowdown = s->slowdowns[o];
  apply_filters(l, s->features, &m);
  *rank = s->model->core.learner == LEARNER_SVM ? -linear_value(&linears[index], &s->inputs)
                                                : member_cost_ms(&m, s->o2_compile_ms, s->stake_ms);
  return m;
}

unsigned situation_best_member(const situation *s) {
  unsigned best = 0;
  double lowest = INFINITY;
  for (unsigned i = 0; i < s->model->levels[s->level].members->len; i++) {
    double rank = 0;
    situation_member(s, i, &rank);
    if (rank < lowest) {
      lowest = rank;
      best = i;
    }
  }
  return best;
}

static double pin_cost_ms(const situation *s, const pin *p) {
  return member_cost_ms(&(member){0, p->compile_ratio, p->slowdown}, s->o2_compile_ms, s->stake_ms);
}

const pin *situation_pin(const situation *s, const char *function) {
  unsigned count = 0;
  const pin *first = function ? pins_named(&s->model->pins, function, &count) : NULL;
  if (!first) first = pins_named(&s->model->pins, PIN_OTHERS, &count);
  const pin *best = first;
  for (unsigned i = 1; first && i < count; i++)
    if (pin_cost_ms(s, &first[i]) < pin_cost_ms(s, best)) best = &first[i];
  return best;
}

static policy_choice choice_of(const situation *s, member m) {
  return (policy_choice){plan_from_modifier(m.modifier), s->o2_compile_ms * m.compile_ratio,
                         m.slowdown};
}

policy_choice model_choose(const model *m, const policy_query *query, double balance) {
  situation s = situation_of(m, query, balance);
  const pin *p = situation_pin(&s, query->function);
  if (p) return (policy_choice){p->plan, s.o2_compile_ms * p->compile_ratio, p->slowdown};
  double rank = 0;
  return choice_of(&s, situation_member(&s, situation_best_member(&s), &rank));
}

policy_choice model_choose_fixed(const model *m, const policy_query *query, double balance) {
  situation s = situation_of(m, query, balance);
  return choice_of(&s, m->levels[s.level].fixed);
}
