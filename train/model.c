#include "train/model.h"

#include "core/file.h"
#include "core/sealed.h"

#include <math.h>
#include <string.h>
#include <xxhash.h>

/* Each C structure is stored as the GVariant type with the same layout; those that hold
 * fixed-length lists as plain 64-bit words. */
#define MEMBER_TYPE "(tdd)"
#define FILTER_TYPE "(uuuudd)"
#define CONDITION_TYPE "(qqyy)"
#define NODE_TYPE "(uud)"
#define LEVEL_TYPE "(" MEMBER_TYPE "a" MEMBER_TYPE "ada" FILTER_TYPE "a" CONDITION_TYPE ")"
#define LEARNED_TYPE "(atasssa" LEVEL_TYPE "(aua" NODE_TYPE "ataq))"
static const sealed_format WITHOUT_PINS = {"model", "JITUNEM", 1, LEARNED_TYPE};
static const sealed_format WITH_PINS = {"model", "JITUNEM", 2, "(" LEARNED_TYPE PINS_TYPE ")"};

/* No sum of products of such numbers overflows. */
static const double LARGEST_NUMBER = 1e30;
static const double LARGEST_LOGARITHM = 50;

extern const char embedded_model[], embedded_model_end[];

const char *learner_name(learner l) {
#define AS_NAME(id, name) name,
  static const char *const names[] = {LEARNERS(AS_NAME)};
  return names[l];
}

bool learner_parse(const char *text, learner *result, GError **error) {
  for (*result = 0; *result < LEARNER_COUNT; ++*result)
    if (strcmp(text, learner_name(*result)) == 0) return true;
  return fail(error, "unknown learner '%s': use forest, cost, svm or rules", text);
}

double tradeoff_stake_ms(tradeoff t, double hotness_ms) {
  double pivot_ms = level_typical_hotness_ms(LEVEL_HOT);
  return t.balance * pivot_ms * pow(fmax(hotness_ms, 0) / pivot_ms, t.hotness_exponent);
}

model *model_new(void) {
  model *m = g_new0(model, 1);
  forest_init(&m->forest);
  pins_init(&m->pins);
  for (level_model *l = m->levels; l < m->levels + LEVEL_COUNT; l++) {
    l->members = g_array_new(FALSE, TRUE, sizeof(member));
    l->linears = g_array_new(FALSE, TRUE, sizeof(linear));
    l->filters = g_array_new(FALSE, TRUE, sizeof(step_filter));
    l->conditions = g_array_new(FALSE, TRUE, sizeof(condition));
  }
  return m;
}

void model_free(model *m) {
  if (!m) return;
  for (level_model *l = m->levels; l < m->levels + LEVEL_COUNT; l++) {
    g_array_unref(l->members);
    g_array_unref(l->linears);
    g_array_unref(l->filters);
    g_array_unref(l->conditions);
  }
  forest_clear(&m->forest);
  pins_clear(&m->pins);
  g_strfreev(m->programs);
  g_free(m->llvm_version);
  g_free(m->cpu);
  g_free(m);
}

static GVariant *pack(const char *type, size_t type_size, GArray *array) {
  size_t count = (size_t)array->len * g_array_get_element_size(array) / type_size;
  return g_variant_new_fixed_array(G_VARIANT_TYPE(type), array->data, count, type_size);
}

static GVariant *text_new(const char *text) {
  return g_variant_new_take_string(g_utf8_make_valid(text, -1));
}

GBytes *model_encode(const model *m) {
  GVariantBuilder levels, programs;
  g_variant_builder_init(&levels, G_VARIANT_TYPE("a" LEVEL_TYPE));
  for (const level_model *l = m->levels + LEVEL_WARM; l < m->levels + LEVEL_COUNT; l++)
    g_variant_builder_add(&levels, "((tdd)****)", l->fixed.modifier, l->fixed.compile_ratio,
                          l->fixed.slowdown, pack(MEMBER_TYPE, sizeof(member), l->members),
                          pack("d", sizeof(double), l->linears),
                          pack(FILTER_TYPE, sizeof(step_filter), l->filters),
                          pack(CONDITION_TYPE, sizeof(condition), l->conditions));
  g_variant_builder_init(&programs, G_VARIANT_TYPE_STRING_ARRAY);
  for (char **name = m->programs; *name; name++)
    g_variant_builder_add_value(&programs, text_new(*name));
  GVariant *core = g_variant_new_fixed_array(G_VARIANT_TYPE_UINT64, &m->core,
                                             sizeof m->core / sizeof(uint64_t), sizeof(uint64_t));
  const forest *f = &m->forest;
  GVariant *trees = g_variant_new("(****)", pack("u", sizeof(uint32_t), f->roots),
                                  pack(NODE_TYPE, sizeof(forest_node), f->nodes),
                                  pack("t", sizeof(modifier), f->modifiers),
                                  pack("q", sizeof(uint16_t), f->leaves));
  GVariant *learned =
      g_variant_new("(******)", core, g_variant_builder_end(&programs), text_new(m->llvm_version),
                    text_new(m->cpu), g_variant_builder_end(&levels), trees);
  if (!m->pins.all->len) return sealed_encode(&WITHOUT_PINS, learned);
  return sealed_encode(&WITH_PINS, g_variant_new("(**)", learned, pins_encode(&m->pins)));
}

static void unpack(GVariant *level, size_t child, GArray *array) {
  g_autoptr(GVariant) value = g_variant_get_child_value(level, child);
  size_t count = g_variant_get_size(value) / g_array_get_element_size(array);
  g_array_append_vals(array, g_variant_get_data(value), (unsigned)count);
}

static void unpack_level(GVariant *levels, size_t index, level_model *l) {
  g_autoptr(GVariant) level = g_variant_get_child_value(levels, index);
  g_variant_get_child(level, 0, MEMBER_TYPE, &l->fixed.modifier, &l->fixed.compile_ratio,
                      &l->fixed.slowdown);
  GArray *arrays[] = {l->members, l->linears, l->filters, l->conditions};
  for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++) unpack(level, 1 + i, arrays[i]);
}

static bool are_bounded(const double *numbers) {
  bool bounded = true;
  for (unsigned i = 0; i < INPUT_COUNT; i++) bounded &= fabs(numbers[i]) <= LARGEST_NUMBER;
  return bounded;
}

static bool is_ratio(double x) { return x > 0 && x <= LARGEST_NUMBER; }

static bool member_is_valid(const member *m) {
  return m->modifier <= MODIFIER_O2 && is_ratio(m->compile_ratio) && is_ratio(m->slowdown);
}

static bool linear_is_valid(const linear *l, double limit) {
  return are_bounded(l->weight) && fabs(l->intercept) <= LARGEST_NUMBER && -limit <= l->low &&
         l->low <= l->high && l->high <= limit;
}

static bool filters_are_valid(const level_model *l) {
  const condition *conditions = (const condition *)l->conditions->data;
  for (unsigned i = 0; i < l->conditions->len; i++)
    if (conditions[i].feature >= FEATURE_COUNT) return false;
  for (unsigned i = 0; i < l->filters->len; i++) {
    const step_filter *f = &g_array_index(l->filters, step_filter, i);
    uint64_t end = (uint64_t)f->first_condition + f->condition_count;
    if (f->step >= STEP_COUNT || end > l->conditions->len || !is_ratio(f->compile_ratio) ||
        !is_ratio(f->slowdown) || (f->condition_count && !conditions[end - 1].ends_rule))
      return false;
  }
  return true;
}

static bool level_is_valid(const level_model *l, learner kind) {
  static const unsigned linears_a_member[LEARNER_COUNT] = {
      [LEARNER_COST] = 2, [LEARNER_SVM] = 1, [LEARNER_FOREST] = 1};
  if (!l->members->len || l->linears->len != linears_a_member[kind] * l->members->len) return false;
  for (unsigned i = 0; i < l->members->len; i++)
    if (!member_is_valid(&g_array_index(l->members, member, i))) return false;
  for (unsigned i = 0; i < l->linears->len; i++)
    if (!linear_is_valid(&g_array_index(l->linears, linear, i),
                         kind == LEARNER_SVM ? LARGEST_NUMBER : LARGEST_LOGARITHM))
      return false;
  return member_is_valid(&l->fixed) && filters_are_valid(l);
}

static bool core_is_valid(const model_core *c) {
  return c->learner < LEARNER_COUNT && is_ratio(c->tradeoff.balance) &&
         c->tradeoff.hotness_exponent > 0 && c->tradeoff.hotness_exponent <= 1 &&
         member_is_valid(&c->single) && are_bounded(c->derived.shift) &&
         are_bounded(c->derived.scale) && linear_is_valid(&c->log_o2_compile, LARGEST_LOGARITHM);
}

static bool unpack_model(GVariant *value, model *m) {
  g_autoptr(GVariant) core = NULL;
  g_autoptr(GVariant) levels = NULL;
  g_autoptr(GVariant) trees = NULL;
  g_variant_get(value, "(*^asss**)", &core, &m->programs, &m->llvm_version, &m->cpu, &levels,
                &trees);
  GArray *parts[] = {m->forest.roots, m->forest.nodes, m->forest.modifiers, m->forest.leaves};
  for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) unpack(trees, i, parts[i]);
  if (g_variant_get_size(core) != sizeof m->core || g_variant_n_children(levels) != LEVEL_TOP)
    return false;
  memcpy(&m->core, g_variant_get_data(core), sizeof m->core);
  if (!core_is_valid(&m->core) || !forest_is_valid(&m->forest) ||
      !m->forest.roots->len != !m->forest.modifiers->len)
    return false;
  for (unsigned level = LEVEL_WARM; level < LEVEL_COUNT; level++) {
    unpack_level(levels, level - LEVEL_WARM, &m->levels[level]);
    if (!level_is_valid(&m->levels[level], (learner)m->core.learner)) return false;
  }
  return true;
}

static bool unpack_pinned_model(GVariant *value, model *m) {
  g_autoptr(GVariant) learned = g_variant_get_child_value(value, 0);
  g_autoptr(GVariant) pinned = g_variant_get_child_value(value, 1);
  return unpack_model(learned, m) && pins_decode(&m->pins, pinned);
}

model *model_decode(GBytes *bytes, const char *name, GError **error) {
  bool pinned = sealed_version(bytes) != WITHOUT_PINS.version;
  g_autoptr(GVariant) value =
      sealed_decode(pinned ? &WITH_PINS : &WITHOUT_PINS, bytes, name, error);
  if (!value) return NULL;
  g_autoptr(model) m = model_new();
  if (!(pinned ? unpack_pinned_model : unpack_model)(value, m)) {
    error_set(error, "%s: the model is corrupt (inconsistent contents)", name);
    return NULL;
  }
  m->identity = XXH3_64bits(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
  return g_steal_pointer(&m);
}

bool model_save(const model *m, const char *path, GError **error) {
  g_autoptr(GBytes) bytes = model_encode(m);
  return file_write(path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), error);
}

model *model_load(const char *path, GError **error) {
  size_t embedded_size = (uintptr_t)embedded_model_end - (uintptr_t)embedded_model;
  g_autoptr(GBytes) bytes =
      path ? file_read(path, error) : g_bytes_new_static(embedded_model, embedded_size);
  return bytes ? model_decode(bytes, path ? path : "the embedded model", error) : NULL;
}
