#include "train/survey.h"

#include <math.h>

/* How far one function's slowdown typically lies from its modifier's average. */
static const double SLOWDOWN_SPREAD = 0.3;

typedef struct {
  modifier modifier;
  double weight, squared_weight, slowdown, o2_compile_ms, compile_ms;
} sums;

static int by_modifier(const void *a, const void *b) {
  return COMPARE(((const survey_row *)a)->average.modifier,
                 ((const survey_row *)b)->average.modifier);
}

static int by_compile_time(const void *a, const void *b) {
  return COMPARE(((const member *)a)->compile_ratio, ((const member *)b)->compile_ratio);
}

static void add_trials(GHashTable *table, const subject *s) {
  for (const trial *t = s->trials; t < s->trials + s->trial_count; t++) {
    sums *sum = g_hash_table_lookup(table, &t->result.modifier);
    if (!sum) {
      sum = g_new0(sums, 1);
      sum->modifier = t->result.modifier;
      g_hash_table_add(table, sum);
    }
    sum->weight += s->weight;
    sum->squared_weight += s->weight * s->weight;
    sum->slowdown += s->weight * slowdown_tamed(t->result.slowdown);
    sum->o2_compile_ms += s->weight * s->o2_compile_ms;
    sum->compile_ms += s->weight * s->o2_compile_ms * t->result.compile_ratio;
  }
}

static GArray *front_new(const GArray *rows) {
  GArray *front = g_array_sized_new(FALSE, FALSE, sizeof(member), rows->len);
  for (unsigned i = 0; i < rows->len; i++)
    g_array_append_val(front, g_array_index(rows, survey_row, i).average);
  g_array_sort(front, by_compile_time);
  member *members = (member *)front->data;
  unsigned kept = 1;
  for (unsigned i = 1; i < front->len; i++)
    if (members[i].slowdown < members[kept - 1].slowdown) members[kept++] = members[i];
  return g_array_set_size(front, kept);
}

survey *survey_new(const corpus *c) {
  g_autoptr(GHashTable) table = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
  for (unsigned i = 0; i < c->subjects->len; i++) add_trials(table, corpus_subject(c, i));
  const sums *all = g_hash_table_lookup(table, &(modifier){MODIFIER_O2});

  survey *s = g_new(survey, 1);
  s->o2_compile_ms = all->o2_compile_ms / all->weight;
  s->rows = g_array_new(FALSE, FALSE, sizeof(survey_row));
  GHashTableIter iterator;
  g_hash_table_iter_init(&iterator, table);
  for (void *key = NULL; g_hash_table_iter_next(&iterator, &key, NULL);) {
    const sums *sum = key;
    if (corpus_has_failed(c, sum->modifier)) continue;
    double coverage = fmin(1, sum->weight / all->weight);
    double doubt = (1 - coverage) * SLOWDOWN_SPREAD * sqrt(sum->squared_weight) / sum->weight;
    survey_row row = {
        {sum->modifier, sum->compile_ms / sum->o2_compile_ms, sum->slowdown / sum->weight + doubt},
        coverage};
    g_array_append_val(s->rows, row);
  }
  g_array_sort(s->rows, by_modifier);
  s->front = front_new(s->rows);
  return s;
}

void survey_free(survey *s) {
  if (!s) return;
  g_array_unref(s->rows);
  g_array_unref(s->front);
  g_free(s);
}

member survey_average(const survey *s, modifier m) {
  survey_row key = {.average.modifier = m};
  const survey_row *row = bsearch(&key, s->rows->data, s->rows->len, sizeof key, by_modifier);
  assert(row);
  return row->average;
}

member survey_best(const survey *s, double stake_ms) {
  const member *front = (const member *)s->front->data, *best = front;
  for (const member *m = front; m < front + s->front->len; m++)
    if (member_cost_ms(m, s->o2_compile_ms, stake_ms) <
        member_cost_ms(best, s->o2_compile_ms, stake_ms))
      best = m;
  return *best;
}

member survey_best_single(const survey *s, const corpus *c, tradeoff t) {
  double stake_ms = 0, o2_compile_ms = 0;
  for (unsigned i = 0; i < c->subjects->len; i++) {
    stake_ms += tradeoff_stake_ms(t, subject_hotness_ms(corpus_subject(c, i)));
    o2_compile_ms += corpus_subject(c, i)->o2_compile_ms;
  }
  return survey_best(s, stake_ms / o2_compile_ms * s->o2_compile_ms);
}
