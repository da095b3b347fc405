#include "core/plan.h"

#include "core/pipeline.h"

#include <string.h>
#include <xxhash.h>

plan plan_from_modifier(modifier m) {
  return (plan){.modifier = m, .codegen_level = modifier_keeps(m, STEP_CODEGEN) ? 2 : 0};
}

bool modifier_parse(const char *text, modifier *result, GError **error) {
  bool prefixed = g_ascii_strncasecmp(text, "0x", 2) == 0;
  const char *digits = prefixed ? text + 2 : "";
  if (!*digits || digits[strspn(digits, "0123456789abcdefABCDEF")])
    return fail(error, "'%s' is not a modifier: write 0x and hexadecimal digits", text);
  guint64 value = 0;
  if (!g_ascii_string_to_unsigned(digits, 16, 0, MODIFIER_O2, &value, NULL))
    return fail(error, "modifier %s is wider than %d bits", text, STEP_COUNT);
  *result = value;
  return true;
}

bool plan_parse(const char *text, plan *result, GError **error) {
  static const char *const defaults[] = {NULL, "default<O1>", "default<O2>", "default<O3>"};
  if (text[0] == 'O' && text[1] >= '0' && text[1] <= '3' && !text[2]) {
    unsigned level = (unsigned)(text[1] - '0');
    *result = (plan){.passes = defaults[level],
                     .modifier = level ? MODIFIER_O2 : MODIFIER_BASELINE,
                     .codegen_level = level};
    return true;
  }
  if (g_str_has_prefix(text, "passes=")) {
    const char *passes = text + strlen("passes=");
    bool inlines = strstr(passes, "inline") || strstr(passes, "default<");
    *result = (plan){.passes = passes,
                     .modifier = inlines ? MODIFIER_O2 : MODIFIER_O2 & ~STEP_BIT(STEP_INLINE),
                     .codegen_level = 2};
    return true;
  }
  if (!g_ascii_isdigit(text[0]))
    return fail(error, "unknown plan '%s': use learned, fixed, O0 to O3, 0xHEX or passes=STRING",
                text);
  modifier m = 0;
  if (!modifier_parse(text, &m, error)) return false;
  *result = plan_from_modifier(m);
  return true;
}

char *plan_passes_new(const plan *p) {
  return p->passes ? g_strdup(p->passes) : pipeline_passes_new(p->modifier);
}

char *plan_backend_options_new(const plan *p) {
  GString *options = g_string_new(NULL);
  g_string_printf(options, "-O%u", p->codegen_level);
  if (p->codegen_level == 0) return g_string_free(options, FALSE);
  if (!modifier_keeps(p->modifier, STEP_SELECTION_DAG)) g_string_append(options, " -fast-isel");
  for (unsigned i = 0; i < backend_switch_count; i++)
    if (!modifier_keeps(p->modifier, backend_switches[i].step))
      g_string_append_printf(options, " %s", backend_switches[i].drop);
  if (p->backend_options) g_string_append_printf(options, " %s", p->backend_options);
  return g_string_free(options, FALSE);
}

bool plan_is_baseline(const plan *p) { return !p->passes && p->modifier == MODIFIER_BASELINE; }

uint64_t plan_identity(const plan *p) {
  modifier effective = p->codegen_level ? p->modifier : p->modifier & ~MODIFIER_BACK_END;
  uint64_t identity = effective | (uint64_t)p->codegen_level << STEP_COUNT;
  const char *texts[] = {p->passes, p->pass_options, p->backend_options};
  for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
    if (texts[i]) identity = XXH3_64bits_withSeed(texts[i], strlen(texts[i]), identity);
  return identity;
}
