#include "bench/chart.h"
#include "bench/html.h"
#include "bench/report.h"
#include "bench/step_effects.h"
#include "train/survey.h"
#include "train/train.h"

#include <math.h>

static const double NS_A_MS = 1e6;

/* A function's experiments, costed as the default model weighs compile time against run time. */
typedef struct {
  uint64_t key;        /* first, for the hash table */
  const record *first; /* its first measured record, which sets the stakes */
  double share, o2_compile_ms, stake_ms;
  unsigned experiments, failures;
  member best, best_of[SEARCH_COUNT];
  bool searched[SEARCH_COUNT];
} ledger;

static const member O2 = {MODIFIER_O2, 1, 1};

static double cost_ms(const ledger *l, const member *m) {
  return member_cost_ms(m, l->o2_compile_ms, l->stake_ms);
}

static bool is_costed(const record *r) {
  return record_is_measured(r) && r->reference_compile_ns && r->program_ns;
}

static ledger *ledger_of(GHashTable *ledgers, const record *r) {
  uint64_t key = (uint64_t)r->program << 32 | r->function;
  ledger *l = g_hash_table_lookup(ledgers, &key);
  if (l) return l;
  l = g_new0(ledger, 1);
  *l = (ledger){.key = key, .best = O2};
  for (search_kind kind = 0; kind < SEARCH_COUNT; kind++) l->best_of[kind] = O2;
  g_hash_table_add(ledgers, l);
  return l;
}

static GHashTable *ledgers_new(const archive *a) {
  GHashTable *ledgers = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
  tradeoff usual = train_default_options().tradeoff;
  for (size_t i = 0; i < a->records->len; i++) {
    const record *r = archive_record(a, i);
    ledger *l = ledger_of(ledgers, r);
    l->experiments++;
    l->failures += r->outcome != OUTCOME_OK;
    if (!is_costed(r)) continue;
    l->searched[r->search] = true;
    if (l->first) continue;
    l->first = r;
    l->share = fmin(1, (double)r->reference_total_ns / (double)r->program_ns);
    l->o2_compile_ms = (double)r->reference_compile_ns / NS_A_MS;
    l->stake_ms = tradeoff_stake_ms(usual, subject_hotness_ms(&(subject){.share = l->share}));
  }
  return ledgers;
}

/* Replays one search in the archive's order, and leaves each function's best in its ledger. */
static void add_search(chart *c, const archive *a, GHashTable *ledgers, search_kind kind) {
  double o2_ms = 0, saved_ms = 0;
  g_autoptr(GList) all = g_hash_table_get_keys(ledgers);
  for (const GList *item = all; item; item = item->next)
    if (((ledger *)item->data)->searched[kind]) o2_ms += cost_ms(item->data, &O2);
  chart_add_series(c, search_name(kind), CHART_STEPS);
  unsigned experiments = 0;
  for (size_t i = 0; i < a->records->len; i++) {
    const record *r = archive_record(a, i);
    if (r->search != kind) continue;
    ledger *l = ledger_of(ledgers, r);
    if (is_costed(r) && r->modifier != MODIFIER_O2) {
      member m = {r->modifier, (double)r->compile_ns / (double)r->reference_compile_ns,
                  slowdown_tamed(record_slowdown(r))};
      double gain_ms = cost_ms(l, &l->best_of[kind]) - cost_ms(l, &m);
      saved_ms += fmax(0, gain_ms);
      if (gain_ms > 0) l->best_of[kind] = m;
      if (cost_ms(l, &m) < cost_ms(l, &l->best)) l->best = m;
    }
    chart_add_point(c, ++experiments, 1 - saved_ms / o2_ms, NULL);
  }
}

static void append_convergence(GString *page, const archive *a, GHashTable *ledgers) {
  g_autoptr(chart) c = chart_new((chart_axis){"experiments", false},
                                 (chart_axis){"best cost so far over that of O2", false});
  for (search_kind kind = 0; kind < SEARCH_COUNT; kind++) add_search(c, a, ledgers, kind);
  html_printf(page, "<h3>Search convergence</h3>\n<p>Cost is compile time plus expected run time, "
                    "summed over the functions, each with its best modifier so far. The best of "
                    "many noisy timings is flattered by luck.</p>\n");
  chart_append(c, page);
}

static int by_falling_coverage(const void *a, const void *b) {
  return COMPARE(((const survey_row *)b)->coverage, ((const survey_row *)a)->coverage);
}

static void add_member(chart *c, const member *m) {
  g_autofree char *name = g_strdup_printf(MODIFIER_FORMAT, m->modifier);
  chart_add_point(c, m->compile_ratio, m->slowdown, name);
}

static void append_plans(GString *page, const corpus *data) {
  g_autoptr(survey) s = survey_new(data);
  g_autoptr(chart) c = chart_new((chart_axis){"compile time over that of O2", false},
                                 (chart_axis){"run time over that of O2", true});
  unsigned shown = MIN(s->rows->len, REPORT_MOST_ROWS);
  g_array_sort(s->rows, by_falling_coverage);
  chart_add_series(c, "modifier", CHART_FAINT_DOTS);
  for (unsigned i = 0; i < shown; i++)
    add_member(c, &g_array_index(s->rows, survey_row, i).average);
  chart_add_series(c, "reference", CHART_DOTS);
  chart_add_point(c, 1, 1, "O2");
  chart_add_series(c, "Pareto front", CHART_STEPS);
  for (unsigned i = 0; i < s->front->len; i++) add_member(c, &g_array_index(s->front, member, i));
  html_printf(
      page,
      "<h3>Compile time against run time</h3>\n<p>%u of %u modifiers that never failed, the "
      "most widely tried. Each is a mean over functions in which hot ones count for more; "
      "one that was tried on few has its run time raised for the doubt.</p>\n",
      shown, s->rows->len);
  chart_append(c, page);
}

static void append_steps(GString *page, const corpus *data) {
  step_effect effects[STEP_COUNT], longest = {0};
  step_effects_fit(data, effects);
  for (step s = 0; s < STEP_COUNT; s++) {
    longest.compile_added = fmax(longest.compile_added, fabs(effects[s].compile_added));
    longest.run_saved = fmax(longest.run_saved, fabs(effects[s].run_saved));
  }
  html_printf(page, "<h3>Steps</h3>\n<p>What keeping a step adds to the compile time and takes off "
                    "the run time, in percent of O2's, fitted to all the experiments at once. It "
                    "takes a few hundred modifiers to tell the steps apart.</p>\n");
  html_table_begin(page, "bit|step|what it does|functions|compile time added|run time saved");
  for (step s = 0; s < STEP_COUNT; s++) {
    html_row(page);
    html_number_cell(page, s, 0);
    html_text_cell(page, step_name(s));
    html_text_cell(page, step_summary(s));
    html_number_cell(page, effects[s].functions, 0);
    html_bar_cell(page, 100 * effects[s].compile_added, 100 * longest.compile_added);
    html_bar_cell(page, 100 * effects[s].run_saved, 100 * longest.run_saved);
  }
  html_table_end(page);
}

static int by_falling_share(const void *a, const void *b) {
  const ledger *x = a, *y = b;
  return x->share != y->share ? COMPARE(y->share, x->share) : COMPARE(x->key, y->key);
}

static void append_functions(GString *page, const archive *a, GHashTable *ledgers) {
  g_autoptr(GList) all = g_list_sort(g_hash_table_get_keys(ledgers), by_falling_share);
  unsigned count = g_hash_table_size(ledgers), shown = MIN(count, REPORT_MOST_ROWS);
  html_printf(page,
              "<h3>Functions</h3>\n<p>%u of %u, the hottest first, each with its cheapest single "
              "experiment.</p>\n",
              shown, count);
  html_table_begin(page, "program|function|share of run, %|instructions|O2 compile, ms|experiments|"
                         "failed|best modifier|its compile ratio|its run ratio");
  for (const GList *item = all; shown > 0; shown--, item = item->next) {
    const ledger *l = item->data;
    g_autofree char *best = g_strdup_printf(MODIFIER_FORMAT, l->best.modifier);
    double known = l->first ? 1 : NAN;
    html_row(page);
    html_text_cell(page, archive_string(a, (uint32_t)(l->key >> 32)));
    html_text_cell(page, archive_string(a, (uint32_t)l->key));
    html_number_cell(page, known * 100 * l->share, 2);
    html_number_cell(page, l->first ? (double)l->first->features.value[FEATURE_INSTRUCTIONS] : NAN,
                     0);
    html_number_cell(page, known * l->o2_compile_ms, 1);
    html_number_cell(page, l->experiments, 0);
    html_number_cell(page, l->failures, 0);
    html_text_cell(page, l->first ? best : "");
    html_number_cell(page, known * l->best.compile_ratio, 2);
    html_number_cell(page, known * l->best.slowdown, 2);
  }
  html_table_end(page);
}

bool report_archive(GString *page, const archive *a, GError **error) {
  g_autoptr(corpus) data = corpus_new(a, &(corpus_filter){0}, error);
  if (!data) return false;
  g_autoptr(GHashTable) ledgers = ledgers_new(a);
  html_printf(
      page,
      "<h2>Experiments</h2>\n<p>%u experiments on %u functions of %u programs; LLVM %s, %s.</p>\n",
      a->records->len, g_hash_table_size(ledgers), data->programs->len, a->llvm_version, a->cpu);
  append_plans(page, data);
  append_steps(page, data);
  append_convergence(page, a, ledgers);
  append_functions(page, a, ledgers);
  return true;
}
