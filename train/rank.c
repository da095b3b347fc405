#include "train/rank.h"

#include "core/file.h"

#include <math.h>
#include <string.h>

static const double NS_A_MS = 1e6, PERCENT = 100;

typedef struct {
  const features *features;
  modifier modifier;
  double cost_ns;
} experiment;

typedef struct {
  modifier modifier;
  unsigned count, index;
} class_tally;

static int by_features(const void *a, const void *b) {
  return memcmp(&(*(const subject *const *)a)->features, &(*(const subject *const *)b)->features,
                sizeof(features));
}

static int by_cost(const void *a, const void *b) {
  return COMPARE(((const experiment *)a)->cost_ns, ((const experiment *)b)->cost_ns);
}

static int by_frequency(const void *a, const void *b) {
  const class_tally *x = *(const class_tally *const *)a, *y = *(const class_tally *const *)b;
  return x->count != y->count ? COMPARE(y->count, x->count) : COMPARE(y->modifier, x->modifier);
}

static void add_experiments(GArray *group, const corpus *c, const subject *s, unsigned level) {
  double threshold = level_call_threshold(level, features_loop_class(&s->features));
  for (const trial *t = s->trials; t < s->trials + s->trial_count; t++) {
    double compile_ns = s->o2_compile_ms * t->result.compile_ratio * NS_A_MS;
    experiment e = {&s->features, t->result.modifier, t->ns_per_call + compile_ns / threshold};
    if (!corpus_has_failed(c, e.modifier)) g_array_append_val(group, e);
  }
}

static void select_best(GArray *group, const rank_options *options, GArray *selected) {
  g_array_sort(group, by_cost);
  const experiment *ranked = (const experiment *)group->data;
  double limit_ns =
      options->within > 0 ? ranked->cost_ns * (1 + options->within / PERCENT) : INFINITY;
  g_autoptr(GHashTable) taken = g_hash_table_new(g_int64_hash, g_int64_equal);
  for (const experiment *e = ranked; e < ranked + group->len && e->cost_ns <= limit_ns; e++) {
    if (g_hash_table_add(taken, (modifier *)&e->modifier)) g_array_append_vals(selected, e, 1);
    if (g_hash_table_size(taken) == options->top) break;
  }
}

static GArray *selection_new(const corpus *c, unsigned level, const rank_options *options) {
  g_autoptr(GPtrArray) subjects = corpus_heaviest_new(c, G_MAXUINT);
  g_ptr_array_sort(subjects, by_features);
  g_autoptr(GArray) group = g_array_new(FALSE, FALSE, sizeof(experiment));
  GArray *selected = g_array_new(FALSE, FALSE, sizeof(experiment));
  for (unsigned i = 0; i < subjects->len; i++) {
    add_experiments(group, c, subjects->pdata[i], level);
    if (i + 1 < subjects->len && by_features(&subjects->pdata[i], &subjects->pdata[i + 1]) == 0)
      continue;
    select_best(group, options, selected);
    g_array_set_size(group, 0);
  }
  return selected;
}

/* The most frequent class survives any trimming. */
static void label_and_trim(data_set *d, const GArray *selected, const rank_options *options) {
  const experiment *experiments = (const experiment *)selected->data;
  g_autoptr(GPtrArray) tallies = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GHashTable) table = g_hash_table_new(g_int64_hash, g_int64_equal);
  for (unsigned i = 0; i < selected->len; i++) {
    class_tally *tally = g_hash_table_lookup(table, &experiments[i].modifier);
    if (!tally) {
      tally = g_memdup2(&(class_tally){.modifier = experiments[i].modifier}, sizeof *tally);
      g_hash_table_add(table, tally);
      g_ptr_array_add(tallies, tally);
    }
    tally->count++;
  }
  g_ptr_array_sort(tallies, by_frequency);
  for (unsigned i = 0; i < tallies->len; i++) {
    class_tally *tally = tallies->pdata[i];
    tally->index = i;
    if (i == 0 || (tally->count >= options->trim && (!options->classes || i < options->classes)))
      g_array_append_val(d->classes, tally->modifier);
  }
  for (unsigned i = 0; i < selected->len; i++) {
    const class_tally *tally = g_hash_table_lookup(table, &experiments[i].modifier);
    example e = {experiments[i].features, tally->index};
    if (e.class_index < d->classes->len) g_array_append_val(d->examples, e);
  }
}

static void fit_scaling(data_set *d) {
  for (feature f = 0; f < FEATURE_COUNT; f++) {
    unsigned low = G_MAXUINT, high = 0;
    for (unsigned i = 0; i < d->examples->len; i++) {
      unsigned value = g_array_index(d->examples, example, i).features->value[f];
      low = MIN(low, value);
      high = MAX(high, value);
    }
    d->scaling.shift[f] = low;
    d->scaling.scale[f] = high > low ? 1.0 / (high - low) : 0;
  }
}

data_set *data_set_new(const corpus *c, unsigned level, const rank_options *options) {
  g_autoptr(GArray) selected = selection_new(c, level, options);
  data_set *d = g_new0(data_set, 1);
  d->examples = g_array_new(FALSE, FALSE, sizeof(example));
  d->classes = g_array_new(FALSE, FALSE, sizeof(modifier));
  label_and_trim(d, selected, options);
  fit_scaling(d);
  return d;
}

void data_set_free(data_set *d) {
  if (!d) return;
  g_array_unref(d->examples);
  g_array_unref(d->classes);
  g_free(d);
}

inputs data_set_row(const data_set *d, size_t index) {
  return inputs_scale(inputs_raw(g_array_index(d->examples, example, index).features), &d->scaling);
}

static void format_examples(const data_set *d, GString *out) {
  for (unsigned i = 0; i < d->examples->len; i++) {
    inputs x = data_set_row(d, i);
    g_string_append_printf(out, "%u", g_array_index(d->examples, example, i).class_index + 1);
    for (feature f = 0; f < FEATURE_COUNT; f++)
      if (x.value[f] != 0) g_string_append_printf(out, " %u:%.9g", f + 1, x.value[f]);
    g_string_append_c(out, '\n');
  }
}

static void format_scaling(const data_set *d, GString *out) {
  const double *lines[] = {d->scaling.shift, d->scaling.scale};
  g_string_append_printf(out, "%d\n", FEATURE_COUNT);
  for (size_t line = 0; line < G_N_ELEMENTS(lines); line++)
    for (feature f = 0; f < FEATURE_COUNT; f++)
      g_string_append_printf(out, "%.17g%c", lines[line][f], f + 1 < FEATURE_COUNT ? ' ' : '\n');
}

static void format_index(const data_set *d, GString *out) {
  g_string_append_printf(out, "%u\n", d->classes->len);
  for (unsigned i = 0; i < d->classes->len; i++)
    g_string_append_printf(out, "%u " MODIFIER_FORMAT "\n", i + 1,
                           g_array_index(d->classes, modifier, i));
}

bool data_set_save(const data_set *d, const char *prefix, GError **error) {
  static const struct {
    const char *suffix;
    void (*format)(const data_set *d, GString *out);
  } files[] = {{".data", format_examples}, {".scaling", format_scaling}, {".index", format_index}};
  for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
    g_autofree char *path = g_strconcat(prefix, files[i].suffix, NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    files[i].format(d, text);
    if (!file_write(path, text->str, text->len, error)) return false;
  }
  return true;
}
