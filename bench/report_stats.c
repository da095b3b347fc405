#include "bench/chart.h"
#include "bench/html.h"
#include "bench/report.h"
#include "core/level.h"

#include <math.h>

static const char *const level_names[LEVEL_COUNT] = {"baseline", "level 1", "level 2", "level 3"};
static const char *const time_keys[] = {"load_ms", "baseline_ms", "optimize_ms", "guest_ms"};

typedef struct {
  const char *function, *modifier;
  int level, loop;
  double ms, at_ms;
} compilation;

typedef struct {
  compilation top; /* the latest at its highest level */
  unsigned count, loops;
  double ms, first_at_ms;
} history;

static int by_time(const void *a, const void *b) {
  double difference = ((const compilation *)a)->at_ms - ((const compilation *)b)->at_ms;
  return (difference > 0) - (difference < 0);
}

static GArray *compilations_new(json_t *stats, const char *name, GError **error) {
  g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(compilation));
  json_t *entries = json_object_get(stats, "compilations");
  for (size_t i = 0; i < json_array_size(entries); i++) {
    json_t *entry = json_array_get(entries, i);
    compilation c = {.modifier = json_string_value(json_object_get(entry, "modifier"))};
    json_error_t cause = {0};
    if (json_unpack_ex(entry, &cause, 0, "{s:s,s:i,s:F,s?F,s?b}", "function", &c.function, "level",
                       &c.level, "ms", &c.ms, "at_ms", &c.at_ms, "loop", &c.loop) != 0 ||
        c.level < 0 || c.level >= LEVEL_COUNT) {
      error_set(error, "%s: compilation %zu: %s", name, i + 1,
                *cause.text ? cause.text : "no such level");
      return NULL;
    }
    g_array_append_val(all, c);
  }
  g_array_sort(all, by_time);
  return g_steal_pointer(&all);
}

static void append_timeline(GString *page, const GArray *all) {
  g_autoptr(chart) c = chart_new((chart_axis){"time since the start, ms", false},
                                 (chart_axis){"compile time, ms", true});
  for (int level = LEVEL_WARM; level <= LEVEL_COUNT; level++) {
    bool loops = level == LEVEL_COUNT;
    chart_add_series(c, loops ? "loop replaced on the stack" : level_names[level],
                     CHART_FAINT_DOTS);
    for (unsigned i = 0; i < all->len; i++) {
      const compilation *one = &g_array_index(all, compilation, i);
      if (one->loop ? loops : one->level == level)
        chart_add_point(c, one->at_ms, one->ms, one->function);
    }
  }
  html_printf(page, "<h3>Tier-ups</h3>\n<p>Each dot is one optimising compilation; pointing at it "
                    "names the function.</p>\n");
  chart_append(c, page);
}

static void append_totals(GString *page, const GArray *all) {
  g_autoptr(chart) c = chart_new((chart_axis){"time since the start, ms", false},
                                 (chart_axis){"compile time so far, ms", false});
  for (int level = LEVEL_WARM; level <= LEVEL_COUNT; level++) { /* in the timeline's colours */
    chart_add_series(c, level_names[level % LEVEL_COUNT], CHART_STEPS);
    double sum = 0;
    for (unsigned i = 0; i < all->len; i++) {
      const compilation *one = &g_array_index(all, compilation, i);
      if (one->level != level % LEVEL_COUNT) continue;
      if (sum == 0) chart_add_point(c, one->at_ms, 0, NULL);
      chart_add_point(c, one->at_ms, sum += one->ms, NULL);
    }
    if (sum > 0) chart_add_point(c, g_array_index(all, compilation, all->len - 1).at_ms, sum, NULL);
  }
  html_printf(page, "<h3>Compile time by level</h3>\n");
  chart_append(c, page);
}

static int by_falling_cost(const void *a, const void *b) {
  double difference = (*(const history *const *)b)->ms - (*(const history *const *)a)->ms;
  return (difference > 0) - (difference < 0);
}

static GPtrArray *histories_new(const GArray *all) {
  GPtrArray *histories = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
  for (unsigned i = 0; i < all->len; i++) {
    const compilation *one = &g_array_index(all, compilation, i);
    history *h = g_hash_table_lookup(by_name, one->function);
    if (!h) {
      h = g_new0(history, 1);
      h->first_at_ms = one->at_ms;
      g_hash_table_insert(by_name, (char *)one->function, h);
      g_ptr_array_add(histories, h);
    }
    if (one->level >= h->top.level) h->top = *one;
    h->count++;
    h->loops += one->loop != 0;
    h->ms += one->ms;
  }
  g_ptr_array_sort(histories, by_falling_cost);
  return histories;
}

static void append_functions(GString *page, const GArray *all) {
  g_autoptr(GPtrArray) histories = histories_new(all);
  unsigned shown = MIN(histories->len, REPORT_MOST_ROWS);
  html_printf(page, "<h3>Functions</h3>\n<p>%u of %u, the dearest to compile first.</p>\n", shown,
              histories->len);
  html_table_begin(page, "function|top level|its modifier|compilations|loops replaced|"
                         "compile time, ms|first compiled at, ms|top level at, ms");
  for (unsigned i = 0; i < shown; i++) {
    const history *h = g_ptr_array_index(histories, i);
    html_row(page);
    html_text_cell(page, h->top.function);
    html_number_cell(page, h->top.level, 0);
    html_text_cell(page, h->top.modifier ? h->top.modifier : "");
    html_number_cell(page, h->count, 0);
    html_number_cell(page, h->loops, 0);
    html_number_cell(page, h->ms, 2);
    html_number_cell(page, h->first_at_ms, 1);
    html_number_cell(page, h->top.at_ms, 1);
  }
  html_table_end(page);
}

bool report_stats(GString *page, json_t *stats, const char *name, GError **error) {
  if (report_number(stats, "version") != 1)
    return fail(error, "%s: not statistics of format version 1", name);
  double ms[G_N_ELEMENTS(time_keys)];
  for (size_t i = 0; i < G_N_ELEMENTS(time_keys); i++) {
    ms[i] = report_number(stats, time_keys[i]);
    if (isnan(ms[i])) return fail(error, "%s: damaged statistics: no %s", name, time_keys[i]);
  }
  g_autoptr(GArray) all = compilations_new(stats, name, error);
  if (!all) return false;
  html_printf(page,
              "<h2>Run: %s</h2>\n<p>CPU time: %.1f ms loading, %.1f ms compiling the baseline, "
              "%.1f ms optimising, %.1f ms in the program.</p>\n",
              name, ms[0], ms[1], ms[2], ms[3]);
  append_timeline(page, all);
  append_totals(page, all);
  append_functions(page, all);
  return true;
}

void report_runs(GString *page, json_t *runs) {
  g_autoptr(chart) c =
      chart_new((chart_axis){"optimising, ms", false}, (chart_axis){"in the program, ms", false});
  chart_add_series(c, "run", CHART_DOTS);
  const char *name = NULL;
  json_t *stats = NULL;
  json_object_foreach(runs, name, stats) {
    chart_add_point(c, report_number(stats, "optimize_ms"), report_number(stats, "guest_ms"), name);
  }
  chart_add_pareto_front(c);
  html_printf(page, "<h2>Runs compared</h2>\n");
  chart_append(c, page);
}
