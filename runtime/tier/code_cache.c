#include "runtime/tier/code_cache.h"

#include "core/level.h"

/* The code, the functions in the order of their first calls, and the profile. */
#define ARTIFACTS_TYPE "a(uuuuibtddday)"
const sealed_format code_cache_format = {"cache entry", "JTCODE", 1,
                                         "(" ARTIFACTS_TYPE "au" PROFILE_TYPE ")"};

typedef struct {
  artifact *baseline, *whole;
  GPtrArray *loops; /* of artifact, in no order */
} cached_function;

struct code_cache {
  engine *engine;
  const char *folder;
  cache_key key;
  cached_function *functions; /* what is not installed yet */
  GArray *called;             /* of uint32_t */
  unsigned next_called, log_saved;
};

static artifact *decode(GVariant *value) {
  artifact *code = artifact_new();
  g_autoptr(GVariant) object = NULL;
  gboolean has_modifier = false;
  g_variant_get(value, "(uuuuibtddd@ay)", &code->function, &code->loop_count, &code->counter_count,
                &code->level, &code->loop, &has_modifier, &code->modifier, &code->slowdown,
                &code->hotness_ms, &code->compile_ms, &object);
  code->object = g_variant_get_data_as_bytes(object); /* it follows a double, so it is aligned */
  code->has_modifier = has_modifier;
  code->cached = true;
  return code;
}

static void encode(GVariantBuilder *list, const artifact *code) {
  if (!code) return;
  g_variant_builder_add(list, "(uuuuibtddd@ay)", code->function, code->loop_count,
                        code->counter_count, code->level, code->loop, code->has_modifier,
                        code->modifier, code->slowdown, code->hotness_ms, code->compile_ms,
                        g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, code->object, TRUE));
}

static void take_artifact(code_cache *c, artifact *code) {
  cached_function *f = &c->functions[code->function];
  if (code->level == LEVEL_BASELINE) {
    f->baseline = code;
  } else if (code->loop == NO_LOOP) {
    f->whole = code;
  } else {
    if (!f->loops) f->loops = g_ptr_array_new_with_free_func(artifact_unref);
    g_ptr_array_add(f->loops, code);
  }
}

cache_key code_cache_key(const engine *e) {
  cache_key key = e->program->key;
  cache_key_add(&key, &e->policy->identity, sizeof e->policy->identity);
  cache_key_add(&key, &e->options.charges_cycles, sizeof e->options.charges_cycles);
  return key;
}

code_cache *code_cache_open(engine *e, const char *folder, standing *standings) {
  code_cache *c = g_new(code_cache, 1);
  *c = (code_cache){.engine = e,
                    .folder = folder,
                    .key = code_cache_key(e),
                    .functions = g_new0(cached_function, e->program->function_count),
                    .called = g_array_new(FALSE, FALSE, sizeof(uint32_t))};
  g_autoptr(GVariant) entry = cache_load(folder, &code_cache_format, &c->key);
  if (!entry) return c;
  g_autoptr(GVariant) artifacts = g_variant_get_child_value(entry, 0);
  g_autoptr(GVariant) called = g_variant_get_child_value(entry, 1);
  g_autoptr(GVariant) profile = g_variant_get_child_value(entry, 2);
  for (size_t i = 0, n = g_variant_n_children(artifacts); i < n; i++) {
    g_autoptr(GVariant) value = g_variant_get_child_value(artifacts, i);
    g_autoptr(artifact) code = decode(value);
    if (code->function < e->program->function_count && code->level < LEVEL_COUNT)
      take_artifact(c, g_steal_pointer(&code));
  }
  size_t count = 0;
  const uint32_t *functions = g_variant_get_fixed_array(called, &count, sizeof *functions);
  for (size_t i = 0; i < count; i++)
    if (functions[i] < e->program->function_count) g_array_append_val(c->called, functions[i]);
  profiles_apply(e, profile, standings);
  return c;
}

bool code_cache_has(const code_cache *c, uint32_t function) {
  return c->functions[function].baseline || c->functions[function].whole ||
         c->functions[function].loops;
}

static bool install_baseline(engine *e, uint32_t function, const cached_function *f) {
  if (!(f->baseline ? engine_install(e, f->baseline, NULL)
                    : engine_compile_baseline(e, function, true, NULL)))
    return false;
  for (unsigned i = 0; f->loops && i < f->loops->len; i++) {
    artifact *code = f->loops->pdata[i];
    if ((unsigned)code->loop < e->functions[function].loop_count &&
        e->loop_slots[function][code->loop].frame_offsets && engine_admit(e, code))
      engine_install(e, code, NULL);
  }
  return true;
}

static bool install(code_cache *c, uint32_t function) {
  cached_function *f = &c->functions[function];
  bool installed = (f->whole && engine_admit(c->engine, f->whole) &&
                    engine_install(c->engine, f->whole, NULL)) ||
                   install_baseline(c->engine, function, f);
  if (installed) engine_enter(c->engine, function, 0);
  g_clear_pointer(&f->whole, artifact_unref);
  g_clear_pointer(&f->baseline, artifact_unref);
  g_clear_pointer(&f->loops, g_ptr_array_unref);
  return installed;
}

bool code_cache_install(code_cache *c, uint32_t function) {
  return code_cache_has(c, function) && install(c, function);
}

bool code_cache_install_next(code_cache *c) {
  while (c->next_called < c->called->len) {
    uint32_t function = g_array_index(c->called, uint32_t, c->next_called++);
    if (!the_channel()->functions[function].code && !c->engine->functions[function].pending &&
        install(c, function))
      return true;
  }
  return false;
}

static void encode_function(const code_cache *c, uint32_t function, GVariantBuilder *list) {
  const cached_function *waiting = &c->functions[function];
  const function_state *state = &c->engine->functions[function];
  const artifact *whole = state->whole.code ? state->whole.code : waiting->whole;
  /* A long call could not leave lean whole code, on a larger input, but it can leave a loop's. */
  if (whole && (whole->level == LEVEL_TOP || !engine_has_loop_code(c->engine, function))) {
    encode(list, whole);
    return;
  }
  encode(list, state->baseline_object ? state->baseline_object : waiting->baseline);
  for (unsigned l = 0; l < state->loop_count; l++) encode(list, state->loops[l].code);
  for (unsigned i = 0; waiting->loops && i < waiting->loops->len; i++)
    encode(list, waiting->loops->pdata[i]);
}

static GVariant *called_new(const code_cache *c) {
  const engine *e = c->engine;
  g_autoptr(GArray) called = g_array_copy(c->called);
  g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
  for (unsigned i = 0; i < called->len; i++)
    g_hash_table_add(listed, GUINT_TO_POINTER(g_array_index(called, uint32_t, i)));
  for (unsigned i = 0; i < e->log->len; i++) {
    uint32_t function = g_array_index(e->log, compilation, i).function;
    const uint32_t *counters = the_channel()->functions[function].counters;
    if (counters && counters[COUNTER_CALLS] && g_hash_table_add(listed, GUINT_TO_POINTER(function)))
      g_array_append_val(called, function);
  }
  return g_variant_new_fixed_array(G_VARIANT_TYPE_UINT32, called->data, called->len,
                                   sizeof(uint32_t));
}

void code_cache_save(code_cache *c, const standing *standings) {
  engine *e = c->engine;
  bool changed = false;
  for (; c->log_saved < e->log->len; c->log_saved++) {
    const compilation *made = &g_array_index(e->log, compilation, c->log_saved);
    changed |= !made->cached && !made->failure &&
               (made->level || e->functions[made->function].baseline_object);
  }
  if (!changed) return;
  GVariantBuilder artifacts = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE(ARTIFACTS_TYPE));
  for (uint32_t f = 0; f < e->program->function_count; f++) encode_function(c, f, &artifacts);
  GVariant *parts[] = {g_variant_builder_end(&artifacts), called_new(c),
                       profiles_capture(e, standings)};
  cache_store(c->folder, &code_cache_format, &c->key,
              g_variant_new_tuple(parts, G_N_ELEMENTS(parts)));
}
