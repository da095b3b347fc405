#include "train/export.h"

#include "train/describe.h"

pin export_best(const model *m, unsigned level) {
  unsigned count = 0;
  const pin *general = pins_named(&m->pins, PIN_OTHERS, &count);
  if (general) return *general;
  member best = level == LEVEL_BASELINE ? m->core.single : m->levels[level].fixed;
  return (pin){PIN_OTHERS, plan_from_modifier(best.modifier), best.compile_ratio, best.slowdown};
}

bool export_pinned(const model *m, const char *function, unsigned level, pin *result) {
  unsigned count = 0, rank = (level == LEVEL_BASELINE ? LEVEL_TOP : level) - LEVEL_WARM;
  const pin *first = pins_named(&m->pins, function, &count);
  if (first) *result = first[(count - 1) * rank / (LEVEL_TOP - LEVEL_WARM)];
  return first;
}

static void append_constant(GString *out, feature f) {
  g_autofree char *name = g_ascii_strup(feature_name(f), -1);
  g_string_append_printf(out, "JITUNE_%s", name);
}

static void append_lookup(GString *out, feature f) {
  g_string_append(out, "features[");
  append_constant(out, f);
  g_string_append_c(out, ']');
}

static void append_filter(GString *out, const level_model *l, const step_filter *f) {
  static const char *const operations[] = {"&= ~", "|= "};
  bool keeps = f->keeps_by_default;
  g_string_append_printf(out, "    modifier %s(UINT64_C(1) << %u); /* %s */\n", operations[keeps],
                         f->step, step_name(f->step));
  for (unsigned i = 0; i < f->condition_count;) {
    const condition *rule = &g_array_index(l->conditions, condition, f->first_condition + i);
    g_string_append(out, "    if (");
    i += (unsigned)(rule_append(out, rule, " && ", append_lookup) - rule);
    g_string_append_printf(out, ")\n      modifier %s(UINT64_C(1) << %u);\n", operations[!keeps],
                           f->step);
  }
}

char *export_rules_new(const model *m, const char *name, GError **error) {
  if (m->core.learner != LEARNER_RULES) {
    error_set(error, "%s has no rules; train one with --learner rules", name);
    return NULL;
  }
  GString *out = g_string_new(
      "/* Rules learned by jitune. `jitune explain 0xHEX` gives a modifier's passes. */\n"
      "#include <stdint.h>\n\nenum {\n");
  for (feature f = 0; f < FEATURE_COUNT; f++) {
    g_string_append(out, "  ");
    append_constant(out, f);
    g_string_append_printf(out, ", /* %s */\n", feature_summary(f));
  }
  g_string_append(
      out, "  JITUNE_RULE_INPUTS\n};\n\n"
           "uint64_t jitune_rules(const uint32_t features[JITUNE_RULE_INPUTS], unsigned level) {\n"
           "  uint64_t modifier = 0;\n  (void)features;\n");
  for (unsigned level = LEVEL_WARM; level < LEVEL_COUNT; level++) {
    const level_model *l = &m->levels[level];
    g_string_append_printf(out,
                           "  if (level == %u) {\n    modifier = UINT64_C(" MODIFIER_FORMAT ");\n",
                           level, g_array_index(l->members, member, 0).modifier);
    for (unsigned i = 0; i < l->filters->len; i++)
      append_filter(out, l, &g_array_index(l->filters, step_filter, i));
    g_string_append(out, "  }\n");
  }
  return g_string_free(g_string_append(out, "  return modifier;\n}\n"), FALSE);
}
