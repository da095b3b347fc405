#include "train/corpus.h"

#include <math.h>
#include <string.h>

static const double TYPICAL_RUN_MS = 5000;
static const double NS_A_MS = 1e6;

/* Weighing by share alone would leave a few functions to learn from; equal weights would let the
 * many small and noisy ones drown them. */
static const double WEIGHT_EXPONENT = 0.7;

/* A ratio beyond this, either way, is a broken measurement. */
static const double WILDEST_RATIO = 1000;

typedef struct {
  uint32_t program, function; /* positions of the names in sorted order */
  const record *record;
  double slowdown; /* pooled */
} entry;

double subject_hotness_ms(const subject *s) { return s->share * TYPICAL_RUN_MS; }

double slowdown_tamed(double slowdown) {
  static const double LOWEST = 0.7, HIGHEST = 5;
  return CLAMP(slowdown, LOWEST, HIGHEST);
}

bool searches_parse(const char *text, unsigned *searches, GError **error) {
  *searches = 0;
  if (strcmp(text, "merged") == 0) return true;
  g_auto(GStrv) names = g_strsplit(text, ",", 0);
  for (char **name = names; *name; name++) {
    search_kind kind = 0;
    while (kind < SEARCH_COUNT && strcmp(g_strstrip(*name), search_name(kind)) != 0) kind++;
#define AS_LISTED(id, word) ", " word
    if (kind == SEARCH_COUNT)
      return fail(error, "unknown search '%s': use merged" SEARCHES(AS_LISTED), *name);
    *searches |= 1U << kind;
  }
  return true;
}

static int by_text(const void *a, const void *b, void *strings) {
  const archive *names = strings;
  return strcmp(archive_string(names, *(const uint32_t *)a),
                archive_string(names, *(const uint32_t *)b));
}

static uint32_t *string_positions_new(const archive *a) {
  unsigned count = a->strings->len;
  g_autofree uint32_t *order = g_new(uint32_t, count + 1);
  for (uint32_t i = 0; i < count; i++) order[i] = i;
  qsort_r(order, count, sizeof *order, by_text, (archive *)a);
  uint32_t *positions = g_new(uint32_t, count + 1);
  for (uint32_t i = 0; i < count; i++) positions[order[i]] = i;
  return positions;
}

static int by_function(const void *a, const void *b) {
  const entry *x = a, *y = b;
  return x->program != y->program ? COMPARE(x->program, y->program)
                                  : COMPARE(x->function, y->function);
}

/* A function whose features changed between sweeps is another function. */
static int by_subject(const void *a, const void *b) {
  int order = by_function(a, b);
  return order ? order
               : memcmp(&((const entry *)a)->record->features,
                        &((const entry *)b)->record->features, sizeof(features));
}

static int by_modifier(const void *a, const void *b) {
  return COMPARE(((const entry *)a)->record->modifier, ((const entry *)b)->record->modifier);
}

/* A hash of 0 says nothing about the code. */
static int by_code(const void *a, const void *b) {
  uint64_t x = ((const entry *)a)->record->code_hash, y = ((const entry *)b)->record->code_hash;
  return x || y ? COMPARE(x, y) : by_modifier(a, b);
}

static size_t run_length(const entry *first, const entry *end, GCompareFunc compare) {
  const entry *e = first + 1;
  while (e < end && compare(first, e) == 0) e++;
  return (size_t)(e - first);
}

static int by_value(const void *a, const void *b) {
  return COMPARE(*(const double *)a, *(const double *)b);
}

static double median(const entry *entries, size_t count, double (*value)(const entry *e)) {
  g_autofree double *values = g_new(double, count);
  for (size_t i = 0; i < count; i++) values[i] = value(&entries[i]);
  qsort(values, count, sizeof *values, by_value);
  return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

static double bounded(double ratio) { return CLAMP(ratio, 1 / WILDEST_RATIO, WILDEST_RATIO); }
static double own_slowdown(const entry *e) { return bounded(record_slowdown(e->record)); }
static double pooled_slowdown(const entry *e) { return e->slowdown; }

static double compile_ratio(const entry *e) {
  return bounded((double)e->record->compile_ns / (double)e->record->reference_compile_ns);
}

static double ns_per_call(const entry *e) {
  return (double)e->record->total_ns / (double)e->record->calls;
}

static double reference_ns_per_call(const entry *e) {
  return (double)e->record->reference_total_ns / (double)e->record->reference_calls;
}

static double o2_compile_ms(const entry *e) {
  return (double)e->record->reference_compile_ns / NS_A_MS;
}

static double share(const entry *e) {
  return fmin(1, (double)e->record->reference_total_ns / (double)e->record->program_ns);
}

/* Code that equals the reference's runs as fast, whatever the clock said. */
static void pool_identical_code(entry *entries, size_t count) {
  qsort(entries, count, sizeof *entries, by_code);
  for (entry *e = entries; e < entries + count;) {
    size_t length = run_length(e, entries + count, by_code);
    double slowdown = median(e, length, own_slowdown);
    for (size_t i = 0; i < length; i++)
      if (e[i].record->modifier == MODIFIER_O2) slowdown = 1;
    for (; length; length--, e++) e->slowdown = slowdown;
  }
}

static void add_subject(corpus *c, const archive *a, entry *entries, size_t count) {
  subject s = {.program = c->programs->len - 1,
               .name = archive_string(a, entries->record->function),
               .features = entries->record->features,
               .share = median(entries, count, share),
               .o2_compile_ms = median(entries, count, o2_compile_ms)};
  unsigned first = c->trials->len;
  pool_identical_code(entries, count);
  qsort(entries, count, sizeof *entries, by_modifier);
  for (const entry *e = entries; e < entries + count && e->record->modifier != MODIFIER_O2;) {
    size_t length = run_length(e, entries + count, by_modifier);
    trial t = {.result = {e->record->modifier, median(e, length, compile_ratio),
                          median(e, length, pooled_slowdown)},
               .ns_per_call = median(e, length, ns_per_call)};
    for (; length; length--, e++)
      t.randomised |= e->record->search == SEARCH_RANDOM || e->record->search == SEARCH_PROGRESSIVE;
    g_array_append_val(c->trials, t);
  }
  trial reference = {{MODIFIER_O2, 1, 1}, median(entries, count, reference_ns_per_call), false};
  g_array_append_val(c->trials, reference);
  s.trial_count = c->trials->len - first;
  g_array_append_val(c->subjects, s);
}

/* Failures count whichever search met them. */
static GArray *entries_new(const archive *a, const corpus_filter *filter, GHashTable *failed) {
  g_autofree uint32_t *positions = string_positions_new(a);
  GArray *entries = g_array_new(FALSE, FALSE, sizeof(entry));
  for (size_t i = 0; i < a->records->len; i++) {
    const record *r = archive_record(a, i);
    if (filter->excluded && g_strv_contains(filter->excluded, archive_string(a, r->program)))
      continue;
    if (r->outcome != OUTCOME_OK && r->modifier != MODIFIER_O2)
      g_hash_table_add(failed, g_memdup2(&r->modifier, sizeof r->modifier));
    if (filter->searches && !(filter->searches >> r->search & 1)) continue;
    if (!record_is_measured(r) || !r->compile_ns || !r->reference_compile_ns || !r->program_ns)
      continue;
    entry e = {.program = positions[r->program], .function = positions[r->function], .record = r};
    g_array_append_val(entries, e);
  }
  g_array_sort(entries, by_subject);
  return entries;
}

static bool check_excluded(const archive *a, const char *const *excluded, GError **error) {
  for (; excluded && *excluded; excluded++) {
    size_t i = 0;
    while (i < a->records->len &&
           strcmp(archive_string(a, archive_record(a, i)->program), *excluded) != 0)
      i++;
    if (i == a->records->len)
      return fail(error, "cannot exclude '%s': the archives hold no such program", *excluded);
  }
  return true;
}

/* Shares from several inputs or noisy runs can add up to more than the whole. */
static void weigh_subjects(corpus *c) {
  g_autofree double *totals = g_new0(double, c->programs->len);
  subject *first = (subject *)c->subjects->data, *end = first + c->subjects->len;
  for (const subject *s = first; s < end; s++) totals[s->program] += s->share;
  for (subject *s = first; s < end; s++) {
    s->share /= fmax(1, totals[s->program]);
    s->weight = pow(s->share, WEIGHT_EXPONENT);
  }
}

corpus *corpus_new(const archive *a, const corpus_filter *filter, GError **error) {
  if (!check_excluded(a, filter->excluded, error)) return NULL;
  g_autoptr(corpus) c = g_new(corpus, 1);
  *c = (corpus){.programs = g_ptr_array_new_with_free_func(g_free),
                .subjects = g_array_new(FALSE, FALSE, sizeof(subject)),
                .trials = g_array_new(FALSE, FALSE, sizeof(trial)),
                .failed = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL)};
  g_autoptr(GArray) entries = entries_new(a, filter, c->failed);
  if (!entries->len) {
    error_set(error, "the archives hold no measured record%s",
              filter->excluded || filter->searches ? " of the chosen programs and searches" : "");
    return NULL;
  }
  c->record_count = entries->len;
  entry *first = (entry *)entries->data, *end = first + entries->len;
  for (entry *e = first; e < end;) {
    if (e == first || e->program != e[-1].program)
      g_ptr_array_add(c->programs, g_strdup(archive_string(a, e->record->program)));
    size_t length = run_length(e, end, by_subject);
    add_subject(c, a, e, length);
    e += length;
  }
  weigh_subjects(c);
  const trial *trials = (const trial *)c->trials->data; /* they no longer move */
  for (unsigned i = 0; i < c->subjects->len; i++) {
    subject *s = &g_array_index(c->subjects, subject, i);
    s->trials = trials;
    trials += s->trial_count;
  }
  return g_steal_pointer(&c);
}

void corpus_free(corpus *c) {
  if (!c) return;
  g_ptr_array_unref(c->programs);
  g_array_unref(c->subjects);
  g_array_unref(c->trials);
  g_hash_table_unref(c->failed);
  g_free(c);
}

char **corpus_programs_new(const corpus *c) {
  char **names = g_new0(char *, c->programs->len + 1);
  for (unsigned i = 0; i < c->programs->len; i++) names[i] = g_strdup(c->programs->pdata[i]);
  return names;
}

static int by_falling_weight(const void *a, const void *b) {
  return COMPARE((*(const subject *const *)b)->weight, (*(const subject *const *)a)->weight);
}

GPtrArray *corpus_heaviest_new(const corpus *c, unsigned limit) {
  GPtrArray *subjects = g_ptr_array_sized_new(c->subjects->len);
  for (unsigned i = 0; i < c->subjects->len; i++)
    g_ptr_array_add(subjects, (subject *)corpus_subject(c, i));
  g_ptr_array_sort(subjects, by_falling_weight);
  g_ptr_array_set_size(subjects, (int)MIN(limit, subjects->len));
  return subjects;
}

static int against_trial(const void *key, const void *element) {
  return COMPARE(*(const modifier *)key, ((const trial *)element)->result.modifier);
}

const trial *subject_trial(const subject *s, modifier m) {
  return bsearch(&m, s->trials, s->trial_count, sizeof *s->trials, against_trial);
}
