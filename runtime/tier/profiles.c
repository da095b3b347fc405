#include "runtime/tier/profiles.h"

#include <assert.h>
#include <string.h>

/* A function with no name goes by its ordinal. */
static symbol *function_named(const program *p, const char *name) {
  name_kind kind = NAME_SYMBOL;
  uint32_t ordinal = 0;
  if (name_parse(name, &kind, &ordinal))
    return ordinal < p->function_count ? &p->symbols[ordinal] : NULL;
  LLVMValueRef function = LLVMGetNamedFunction(p->module, name);
  symbol *s = function ? program_symbol(p, function) : NULL;
  return s && s->kind == SYMBOL_FUNCTION ? s : NULL;
}

size_t profiles_apply(engine *e, GVariant *profile, standing *standings) {
  assert(e->program->symbols);
  size_t matched = 0;
  for (size_t i = 0, n = g_variant_n_children(profile); i < n; i++) {
    profile_entry entry = profile_entry_at(profile, i);
    const symbol *s = function_named(e->program, entry.name);
    if (!s) continue;
    uint32_t function = program_ordinal(e->program, s);
    standings[function] = (standing){entry.level, entry.hotness_ms};
    uint32_t *counters =
        entry.counter_count ? engine_counters(e, function, entry.counter_count) : NULL;
    if (counters) memcpy(counters, entry.counters, entry.counter_count * sizeof *counters);
    if (counters)
      e->functions[function].earlier_counters =
          g_memdup2(counters, entry.counter_count * sizeof *counters);
    matched++;
  }
  return matched;
}

static char *stored_name_new(const program *p, uint32_t function) {
  const char *name = ir_name(p->symbols[function].value);
  return g_strdup(*name ? name : name_of(NAME_SYMBOL, function).text);
}

trace *profiles_empty_trace_new(const engine *e) {
  trace *t = trace_new();
  for (uint32_t f = 0; f < e->program->function_count; f++) {
    g_autofree char *name = stored_name_new(e->program, f);
    trace_add_function(t, name, 0);
  }
  return t;
}

GVariant *profiles_capture(engine *e, const standing *standings) {
  GVariantBuilder profile = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE(PROFILE_TYPE));
  for (uint32_t f = 0; f < e->program->function_count; f++) {
    const function_slot *slot = &the_channel()->functions[f];
    if (!standings[f].level && !(slot->counters && slot->counters[COUNTER_CALLS])) continue;
    g_autofree char *name = stored_name_new(e->program, f);
    profile_add(&profile, &(profile_entry){name, standings[f].level, standings[f].hotness_ms,
                                           slot->counters, slot->counter_count});
  }
  return g_variant_builder_end(&profile);
}
