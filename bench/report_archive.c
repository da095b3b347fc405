#include "bench/chart.h"
#include "bench/html.h"
#include "bench/report.h"
#include "bench/step_effects.h"
#include "train/survey.h"
#include "train/train.h"

#include <math.h>

static const double NS_A_MS = 1e6, WIDE_COVERAGE = 0.5;

/* A function's experiments, costed as the default model weighs compile time against run time. */
typedef struct {
  uint64_t key;        /* first, for the hash table */
  const record *first; /* its first measured record, which sets the stakes */
  double share, o2_compile_ms, stake_ms;
  unsigned experiments, failures;
  member best, best_of[SEARCH_COUNT];
  unsigned tries[SEARCH_COUNT];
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

/* Replays one search, and leaves each function's best in its ledger. Returns what was saved by the
 * functions' first experiments, their second, and so on, in ms. */
static GArray *savings_new(const archive *a, GHashTable *ledgers, search_kind kind) {
  GArray *saved_ms = g_array_new(FALSE, TRUE, sizeof(double));
  for (size_t i = 0; i < a->records->len; i++) {
    const record *r = archive_record(a, i);
    if (r->search != kind) continue;
    ledger *l = ledger_of(ledgers, r);
    if (++l->tries[kind] > saved_ms->len) g_array_set_size(saved_ms, l->tries[kind]);
    if (!is_costed(r) || r->modifier == MODIFIER_O2) continue;
    member m = {r->modifier, (double)r->compile_ns / (double)r->reference_compile_ns,
                slowdown_tamed(record_slowdown(r))};
    double gain_ms = cost_ms(l, &l->best_of[kind]) - cost_ms(l, &m);
    g_array_index(saved_ms, double, l->tries[kind] - 1) += fmax(0, gain_ms);
    if (gain_ms > 0) l->best_of[kind] = m;
    if (cost_ms(l, &m) < cost_ms(l, &l->best)) l->best = m;
  }
  return saved_ms;
}

static void add_search(chart *c, const archive *a, GHashTable *ledgers, search_kind kind,
                       int *colour) {
  double o2_ms = 0, cost = 1;
  g_autoptr(GList) all = g_hash_table_get_keys(ledgers);
  for (const GList *item = all; item; item = item->next)
    if (((ledger *)item->data)->searched[kind]) o2_ms += cost_ms(item->data, &O2);
  if (o2_ms == 0) return;
  g_autoptr(GArray) saved_ms = savings_new(a, ledgers, kind);
  chart_add_series(c, search_name(kind), CHART_STEPS, (*colour)++);
  chart_add_point(c, 0, cost, NULL);
  for (unsigned i = 0; i < saved_ms->len; i++)
    chart_add_point(c, i + 1, cost -= g_array_index(saved_ms, double, i) / o2_ms, NULL);
}

static void append_convergence(GString *page, const archive *a, GHashTable *ledgers) {
  g_autoptr(chart) c = chart_new((chart_axis){"experiments on each function", false},
                                 (chart_axis){"best cost so far over that of O2", false});
  int colour = 0;
  for (search_kind kind = 0; kind < SEARCH_COUNT; kind++) add_search(c, a, ledgers, kind, &colour);
  html_printf(page,
              "<h3>Search convergence</h3>\n<p>Cost is compile time plus expected run time, "
              "summed over the functions, each with its best modifier so far. Once a line is flat, "
              "collecting for longer gains little. The best of "
              "many noisy timings is flattered by luck.</p>\n");
  chart_append(c, page);
}

static int by_falling_coverage(const void *a, const void *b) {
  return COMPARE(((const survey_row *)b)->coverage, ((const survey_row *)a)->coverage);
}

static void append_modifier_cell(GString *page, modifier m) {
  g_autofree char *text = g_strdup_printf(MODIFIER_FORMAT, m);
  html_code_cell(page, text);
}

static void add_member(chart *c, const member *m) {
  g_autofree char *name = g_strdup_printf(MODIFIER_FORMAT, m->modifier);
  chart_add_point(c, m->compile_ratio, m->slowdown, name);
}

static void add_modifiers(chart *c, const survey *s, bool widely_tried) {
  bool any = false;
  for (unsigned i = 0; i < MIN(s->rows->len, REPORT_MOST_ROWS); i++) {
    const survey_row *row = &g_array_index(s->rows, survey_row, i);
    if ((row->coverage >= WIDE_COVERAGE) != widely_tried) continue;
    if (!any)
      chart_add_series(
          c, widely_tried ? "modifier, widely tried" : "modifier, tried on a few functions",
          CHART_FAINT_DOTS, widely_tried ? 0 : CHART_GREY);
    any = true;
    add_member(c, &row->average);
  }
}

static void append_front(GString *page, const survey *s) {
  html_printf(page, "<details><summary>The modifiers on the front</summary>\n<p>"
                    "<code>jitune explain MODIFIER</code> lists the steps of one.</p>\n");
  html_table_begin(page, "modifier|steps kept|compile time ratio|run time ratio");
  for (unsigned i = 0; i < s->front->len; i++) {
    const member *m = &g_array_index(s->front, member, i);
    html_row(page);
    append_modifier_cell(page, m->modifier);
    html_number_cell(page, __builtin_popcountll(m->modifier), 0);
    html_number_cell(page, m->compile_ratio, 3);
    html_number_cell(page, m->slowdown, 3);
  }
  html_table_end(page);
  html_printf(page, "</details>\n");
}

static void append_plans(GString *page, survey *s) {
  g_autoptr(chart) c = chart_new((chart_axis){"compile time over that of O2", false},
                                 (chart_axis){"run time over that of O2", true});
  g_array_sort(s->rows, by_falling_coverage);
  add_modifiers(c, s, false);
  add_modifiers(c, s, true);
  chart_add_series(c, "Pareto front", CHART_STEPS, 1);
  for (unsigned i = 0; i < s->front->len; i++) add_member(c, &g_array_index(s->front, member, i));
  chart_add_series(c, NULL, CHART_DOTS, CHART_INK);
  chart_add_point(c, 1, 1, "O2");
  html_printf(page,
              "<h3>Compile time against run time</h3>\n<p>Each modifier that never failed, "
              "averaged over the functions; hot ones count for more. One that was tried on few "
              "has its run time raised for the doubt. Lower left is better.");
  report_end_note(page, s->rows->len);
  chart_append(c, page);
  append_front(page, s);
}

/* Those without figures come last. */
static int dearest_first(const void *a, const void *b, void *effects) {
  const step_effect *all = effects;
  return COMPARE(fmax(all[*(const step *)b].compile_added, -INFINITY),
                 fmax(all[*(const step *)a].compile_added, -INFINITY));
}

static void append_steps(GString *page, const corpus *data, unsigned modifiers) {
  step_effect effects[STEP_COUNT], longest = {0};
  step order[STEP_COUNT];
  step_effects_fit(data, effects);
  for (step s = 0; s < STEP_COUNT; s++) {
    order[s] = s;
    longest.compile_added = fmax(longest.compile_added, fabs(effects[s].compile_added));
    longest.run_saved = fmax(longest.run_saved, fabs(effects[s].run_saved));
  }
  html_printf(
      page,
      "<h3>Steps</h3>\n<p>What keeping a step adds to the compile time and takes off the run time, "
      "in percent of O2's; blue is good. All steps are fitted at once, and it takes a few hundred "
      "modifiers to tell them apart well. One that was never dropped has no figures.</p>\n");
  /* With fewer modifiers than steps, many fits are as good as this one. */
  bool doubtful = modifiers <= STEP_COUNT;
  if (doubtful)
    html_printf(page,
                "<details><summary>%u modifiers are too few to tell all %d steps apart: steps "
                "that were dropped together share their effect. Show the fit anyway</summary>\n",
                modifiers, STEP_COUNT);
  html_table_begin(
      page, "bit|step|what it does|functions tried without|compile time added|run time saved");
  qsort_r(order, STEP_COUNT, sizeof *order, dearest_first, effects);
  for (unsigned i = 0; i < STEP_COUNT; i++) {
    step s = order[i];
    html_row(page);
    html_number_cell(page, s, 0);
    html_text_cell(page, step_name(s));
    html_text_cell(page, step_summary(s));
    html_number_cell(page, effects[s].functions, 0);
    html_bar_cell(page, 100 * effects[s].compile_added, 100 * longest.compile_added, false);
    html_bar_cell(page, 100 * effects[s].run_saved, 100 * longest.run_saved, true);
  }
  html_table_end(page);
  if (doubtful) html_printf(page, "</details>\n");
}

static int by_falling_share(const void *a, const void *b) {
  const ledger *x = a, *y = b;
  return x->share != y->share ? COMPARE(y->share, x->share) : COMPARE(x->key, y->key);
}

static void append_functions(GString *page, const archive *a, GHashTable *ledgers) {
  g_autoptr(GList) all = g_list_sort(g_hash_table_get_keys(ledgers), by_falling_share);
  unsigned count = g_hash_table_size(ledgers), shown = MIN(count, REPORT_MOST_ROWS);
  html_printf(page,
              "<h3>Functions</h3>\n<p>The hottest come first, each with its cheapest single "
              "experiment. Ratios are to O2; those of run time are held between %g and %g.",
              slowdown_tamed(0), slowdown_tamed(INFINITY));
  report_end_note(page, count);
  html_table_begin(page, "program|function|% of run|instructions|O2 compile, ms|experiments|"
                         "failed|best modifier|its compile ratio|its run ratio");
  for (const GList *item = all; shown > 0; shown--, item = item->next) {
    const ledger *l = item->data;
    double known = l->first ? 1 : NAN;
    html_row(page);
    html_text_cell(page, archive_string(a, (uint32_t)(l->key >> 32)));
    html_name_cell(page, archive_string(a, (uint32_t)l->key));
    html_number_cell(page, known * 100 * l->share, 2);
    html_number_cell(page, l->first ? (double)l->first->features.value[FEATURE_INSTRUCTIONS] : NAN,
                     0);
    html_number_cell(page, known * l->o2_compile_ms, 1);
    html_number_cell(page, l->experiments, 0);
    html_number_cell(page, l->failures, 0);
    if (l->first)
      append_modifier_cell(page, l->best.modifier);
    else
      html_text_cell(page, "");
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
      "<h2>Experiments</h2>\n<p>%u experiments on %u functions of %u program%s; LLVM %s, %s.</p>\n",
      a->records->len, g_hash_table_size(ledgers), data->programs->len,
      data->programs->len == 1 ? "" : "s", a->llvm_version, a->cpu);
  g_autoptr(survey) modifiers = survey_new(data);
  append_plans(page, modifiers);
  append_steps(page, data, modifiers->rows->len);
  append_convergence(page, a, ledgers);
  append_functions(page, a, ledgers);
  return true;
}
