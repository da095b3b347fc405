#include "runtime/tier/code_cache.h"

#include "core/level.h"

#define ARTIFACT_TYPE "(a(uuu)ayuitbtdd)"
static const sealed_format format = {"cache entry", "JTCODE", 1,
                                     "(a" ARTIFACT_TYPE PROFILE_TYPE ")"};

typedef struct {
  artifact *baseline, *whole;
  GPtrArray *loops; /* of artifact */
  bool installed;
} cached_function;

struct code_cache {
  engine *engine;
  const char *folder;
  cache_key key;
  GPtrArray *artifacts; /* oldest first, with those that later ones have replaced */
  cached_function *functions;
  unsigned next_artifact, next_member, loaded;
  bool changed;
};

static void index_artifact(code_cache *c, artifact *code) {
  g_ptr_array_add(c->artifacts, artifact_ref(code));
  for (unsigned i = 0; i < code->members->len; i++) {
    cached_function *f = &c->functions[artifact_member_at(code, i)->function];
    f->installed |= !code->cached;
    if (code->level == LEVEL_BASELINE) {
      if (!f->baseline) f->baseline = code;
    } else if (code->loop == NO_LOOP) {
      f->whole = code;
    } else {
      if (!f->loops) f->loops = g_ptr_array_new();
      if ((unsigned)code->loop >= f->loops->len) g_ptr_array_set_size(f->loops, code->loop + 1);
      f->loops->pdata[code->loop] = code;
    }
  }
}

static artifact *decode(GVariant *value) {
  artifact *code = artifact_new();
  g_autoptr(GVariant) members = NULL;
  g_autoptr(GVariant) object = NULL;
  gboolean has_modifier = false;
  g_variant_get(value, "(@a(uuu)@ayuitbtdd)", &members, &object, &code->level, &code->loop,
                &code->plan_identity, &has_modifier, &code->modifier, &code->slowdown,
                &code->hotness_ms);
  size_t count = 0;
  const void *all = g_variant_get_fixed_array(members, &count, sizeof(artifact_member));
  g_array_append_vals(code->members, all, (unsigned)count);
  code->object = g_bytes_new(g_variant_get_data(object), g_variant_get_size(object)); /* aligned */
  code->has_modifier = has_modifier;
  code->cached = true;
  return code;
}

static GVariant *encode(const artifact *code) {
  GVariant *members = g_variant_new_fixed_array(G_VARIANT_TYPE("(uuu)"), code->members->data,
                                                code->members->len, sizeof(artifact_member));
  GVariant *object = g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, code->object, TRUE);
  return g_variant_new("(@a(uuu)@ayuitbtdd)", members, object, code->level, code->loop,
                       code->plan_identity, code->has_modifier, code->modifier, code->slowdown,
                       code->hotness_ms);
}

code_cache *code_cache_open(engine *e, const char *folder, standing *standings) {
  code_cache *c = g_new(code_cache, 1);
  *c = (code_cache){.engine = e,
                    .folder = folder,
                    .key = e->program->key,
                    .artifacts = g_ptr_array_new(),
                    .functions = g_new0(cached_function, e->program->function_count)};
  cache_key_add(&c->key, &e->policy->identity, sizeof e->policy->identity);
  g_autoptr(GVariant) entry = cache_load(folder, &format, &c->key);
  if (!entry) return c;
  g_autoptr(GVariant) artifacts = g_variant_get_child_value(entry, 0);
  g_autoptr(GVariant) profile = g_variant_get_child_value(entry, 1);
  for (size_t i = 0, n = g_variant_n_children(artifacts); i < n; i++) {
    g_autoptr(GVariant) value = g_variant_get_child_value(artifacts, i);
    g_autoptr(artifact) code = decode(value);
    index_artifact(c, code);
  }
  c->loaded = c->artifacts->len;
  profiles_apply(e, profile, standings);
  return c;
}

bool code_cache_has(const code_cache *c, uint32_t function) {
  return c->functions[function].baseline || c->functions[function].whole;
}

bool code_cache_install(code_cache *c, uint32_t function) {
  engine *e = c->engine;
  cached_function *f = &c->functions[function];
  const function_state *state = &e->functions[function];
  if (f->installed || !code_cache_has(c, function)) return false;
  f->installed = true;
  if (!(f->whole && engine_install(e, f->whole, NULL)) && !state->baseline &&
      !(f->baseline && engine_install(e, f->baseline, NULL)))
    return false;
  for (unsigned l = 0;
       !state->whole.address && f->loops && l < MIN(f->loops->len, state->loop_count); l++)
    if (f->loops->pdata[l] && e->loop_slots[function][l].frame_offsets)
      engine_install(e, f->loops->pdata[l], NULL);
  engine_enter(e, function, 0);
  return true;
}

bool code_cache_install_next(code_cache *c) {
  for (; c->next_artifact < c->loaded; c->next_artifact++, c->next_member = 0) {
    const artifact *code = c->artifacts->pdata[c->next_artifact];
    while (c->next_member < code->members->len) {
      uint32_t function = artifact_member_at(code, c->next_member++)->function;
      const function_slot *slot = &the_channel()->functions[function];
      if (slot->counters && code_cache_install(c, function)) return true;
    }
  }
  return false;
}

void code_cache_add(code_cache *c, artifact *code) {
  index_artifact(c, code);
  c->changed = true;
}

/* Baseline code is kept for its place in the order of first calls, even if it is not linked again.
 */
static bool is_current(const code_cache *c, const artifact *code) {
  const cached_function *f = &c->functions[artifact_member_at(code, 0)->function];
  if (code->level == LEVEL_BASELINE) return true;
  return code->loop == NO_LOOP ? f->whole == code
                               : !f->whole && f->loops->pdata[code->loop] == code;
}

void code_cache_save(code_cache *c, const standing *standings) {
  if (!c->changed) return;
  GVariantBuilder artifacts = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a" ARTIFACT_TYPE));
  for (unsigned i = 0; i < c->artifacts->len; i++)
    if (is_current(c, c->artifacts->pdata[i]))
      g_variant_builder_add_value(&artifacts, encode(c->artifacts->pdata[i]));
  GVariant *parts[] = {g_variant_builder_end(&artifacts), profiles_capture(c->engine, standings)};
  cache_store(c->folder, &format, &c->key, g_variant_new_tuple(parts, G_N_ELEMENTS(parts)));
  c->changed = false;
}
