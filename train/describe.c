#include "train/describe.h"

#include "train/predict.h"

#include <math.h>

enum { MEMBERS_SHOWN = 12, REASONS_SHOWN = 4 };

const condition *rule_append(GString *out, const condition *c, const char *conjunction,
                             void (*format_feature)(GString *out, feature f)) {
  for (;; c++) {
    format_feature(out, c->feature);
    g_string_append_printf(out, " %s %u", c->at_least ? ">=" : "<", c->bound);
    if (c->ends_rule) return c + 1;
    g_string_append(out, conjunction);
  }
}

static void append_feature_name(GString *out, feature f) { g_string_append(out, feature_name(f)); }

static const char *verb(bool keeps) { return keeps ? "keep" : "drop"; }

static void append_member(GString *out, const char *label, const member *m) {
  g_string_append_printf(out, "  %-7s" MODIFIER_FORMAT "  compile time %.2f, run time %.3f\n",
                         label, m->modifier, m->compile_ratio, m->slowdown);
}

static void append_filter(GString *out, const level_model *l, const step_filter *f) {
  g_string_append_printf(out, "  %s:\n", step_name(f->step));
  for (unsigned i = 0; i < f->condition_count;) {
    const condition *rule = &g_array_index(l->conditions, condition, f->first_condition + i);
    g_string_append_printf(out, "    %s if ", verb(!f->keeps_by_default));
    i += (unsigned)(rule_append(out, rule, " and ", append_feature_name) - rule);
    g_string_append_c(out, '\n');
  }
  g_string_append_printf(out, "    %s %s\n", verb(f->keeps_by_default),
                         f->condition_count ? "otherwise" : "always");
}

static void append_pin(GString *out, const pin *p) {
  if (p->plan.passes)
    g_string_append_printf(out, "an ordered plan, compile time %.2f, run time %.3f of -O3's\n",
                           p->compile_ratio, p->slowdown);
  else
    g_string_append_printf(out, MODIFIER_FORMAT "  compile time %.2f, run time %.3f\n",
                           p->plan.modifier, p->compile_ratio, p->slowdown);
}

static void append_pinned_functions(GString *out, const pins *all) {
  if (all->all->len) g_string_append(out, "pinned:\n");
  for (unsigned i = 0, count = 0; i < all->all->len; i += count) {
    const pin *p = pins_named(all, pins_at(all, i)->function, &count);
    g_string_append_printf(out, "  %s: ", *p->function ? p->function : "all other functions");
    if (count == 1)
      append_pin(out, p);
    else
      g_string_append_printf(out, "%u plans\n", count);
  }
}

char *model_summary_new(const model *m) {
  const model_core *core = &m->core;
  g_autofree char *programs = g_strjoinv(", ", m->programs);
  GString *out = g_string_new(NULL);
  g_string_append_printf(out, "learner: %s, balance %g, hotness exponent %g\n",
                         learner_name((learner)core->learner), core->tradeoff.balance,
                         core->tradeoff.hotness_exponent);
  g_string_append_printf(out, "data: %lu records of %lu functions, LLVM %s, %s\nprograms: %s\n",
                         core->record_count, core->function_count, m->llvm_version, m->cpu,
                         programs);
  g_string_append(out, "all levels (times are training averages, over -O2's):\n");
  append_member(out, "single", &core->single);
  for (unsigned level = LEVEL_WARM; level < LEVEL_COUNT; level++) {
    const level_model *l = &m->levels[level];
    g_string_append_printf(out, "level %u:\n", level);
    append_member(out, "fixed", &l->fixed);
    for (unsigned i = 0; i < MIN(l->members->len, MEMBERS_SHOWN); i++)
      append_member(out, "member", &g_array_index(l->members, member, i));
    if (l->members->len > MEMBERS_SHOWN)
      g_string_append_printf(out, "  and %u more\n", l->members->len - MEMBERS_SHOWN);
    for (unsigned i = 0; i < l->filters->len; i++)
      append_filter(out, l, &g_array_index(l->filters, step_filter, i));
  }
  append_pinned_functions(out, &m->pins);
  return g_string_free(out, FALSE);
}

typedef struct {
  double key;
  unsigned index;
} ranked;

static int by_key(const void *a, const void *b) {
  const ranked *x = a, *y = b;
  if (x->key != y->key) return x->key < y->key ? -1 : 1;
  return (x->index > y->index) - (x->index < y->index);
}

static double lead_of(const situation *s, unsigned winner, unsigned runner_up) {
  double first = 0, second = 0;
  situation_member(s, winner, &first);
  situation_member(s, runner_up, &second);
  return second - first;
}

/* The winner's lead with that input at 0, which for scaled inputs is the average. */
static double lead_without(const situation *s, unsigned winner, unsigned runner_up,
                           unsigned input) {
  situation without = *s;
  without.inputs.value[input] = 0;
  forest_predict(&s->model->forest, &without.inputs, without.slowdowns);
  return lead_of(&without, winner, runner_up);
}

static void append_reasons(GString *out, const situation *s, unsigned winner, unsigned runner_up) {
  ranked reasons[INPUT_COUNT];
  double lead = lead_of(s, winner, runner_up);
  for (unsigned i = 0; i < INPUT_COUNT; i++)
    reasons[i] = (ranked){lead_without(s, winner, runner_up, i) - lead, i};
  qsort(reasons, INPUT_COUNT, sizeof *reasons, by_key);
  g_string_append(out, "    ahead of the next by");
  unsigned shown = 0;
  for (; shown < REASONS_SHOWN && reasons[shown].key < 0; shown++) {
    unsigned input = reasons[shown].index;
    g_autofree char *name = input_name_new(input);
    const char *side = s->inputs.value[input] < 0 ? "low " : "high ";
    g_string_append_printf(out, "%s%s%s", shown ? ", " : " ",
                           s->model->core.learner == LEARNER_SVM ? "" : side, name);
    if (input < FEATURE_COUNT) g_string_append_printf(out, " (%u)", s->features->value[input]);
  }
  g_string_append(out, shown ? "\n" : " its average alone\n");
}

static void append_decision(GString *out, const situation *s, const step_filter *f) {
  const level_model *l = &s->model->levels[s->level];
  const condition *rule = filter_match(l, f, s->features);
  g_string_append_printf(out, "    %s %s: ", verb(filter_keeps(l, f, s->features)),
                         step_name(f->step));
  if (rule) rule_append(out, rule, " and ", append_feature_name);
  g_string_append(out, rule ? "\n" : "no rule matches\n");
}

char *model_explanation_new(const model *m, const policy_query *query, double balance) {
  situation s = situation_of(m, query, balance);
  const pin *pinned = situation_pin(&s, query->function);
  if (pinned) {
    GString *out = g_string_new("  * pinned: ");
    append_pin(out, pinned);
    return g_string_free(out, FALSE);
  }
  const level_model *l = &m->levels[s.level];
  g_autofree ranked *order = g_new0(ranked, l->members->len);
  for (unsigned i = 0; i < l->members->len; i++) {
    order[i].index = i;
    situation_member(&s, i, &order[i].key);
  }
  qsort(order, l->members->len, sizeof *order, by_key);

  GString *out = g_string_new(NULL);
  for (unsigned i = 0; i < MIN(l->members->len, MEMBERS_SHOWN); i++) {
    double rank = 0;
    member predicted = situation_member(&s, order[i].index, &rank);
    g_string_append_printf(out, "  %c " MODIFIER_FORMAT "  compile %7.2f ms  run time %.3f  ",
                           i ? ' ' : '*', predicted.modifier,
                           s.o2_compile_ms * predicted.compile_ratio, predicted.slowdown);
    if (m->core.learner == LEARNER_SVM)
      g_string_append_printf(out, "score %.3f\n", -rank);
    else
      g_string_append_printf(out, "cost %.2f ms\n", rank);
  }
  if (l->linears->len && l->members->len > 1)
    append_reasons(out, &s, order[0].index, order[1].index);
  for (unsigned i = 0; i < l->filters->len; i++)
    append_decision(out, &s, &g_array_index(l->filters, step_filter, i));
  return g_string_free(out, FALSE);
}
