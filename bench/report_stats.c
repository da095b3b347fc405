#include "bench/chart.h"
#include "bench/html.h"
#include "bench/report.h"
#include "core/level.h"

#include <math.h>
#include <string.h>

enum { MOST_LANES = 20 };
static const double TIMELINE_OVERHANG = 1.03; /* so that the last tier-up has a bar too */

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

static int level_colour(int level) { return level ? level - 1 : CHART_GREY; }

static void append_totals(GString *page, const GArray *all) {
  g_autoptr(chart) c = chart_new((chart_axis){"time since the start, ms", false},
                                 (chart_axis){"compile time so far, ms", false});
  for (int level = 0; level < LEVEL_COUNT; level++) {
    chart_add_series(c, level_names[level], CHART_STEPS, level_colour(level));
    double sum = 0;
    for (unsigned i = 0; i < all->len; i++) {
      const compilation *one = &g_array_index(all, compilation, i);
      if (one->level != level) continue;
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

/* Bars that come later cover the ends of those before. */
static void add_lane(chart *c, const GArray *all, const char *function, double end_ms) {
  double y = chart_add_row(c, function);
  for (unsigned i = 0; i < all->len; i++) {
    const compilation *one = &g_array_index(all, compilation, i);
    if (strcmp(one->function, function) != 0) continue;
    g_autofree char *note =
        g_strdup_printf("%s, %s: %.1f ms to compile with %s", function, level_names[one->level],
                        one->ms, one->modifier ? one->modifier : "its plan");
    chart_add_series(c, NULL, CHART_BARS, level_colour(one->level));
    chart_add_point(c, one->at_ms, y, note);
    chart_add_point(c, end_ms, y, NULL);
    if (!one->loop) continue;
    chart_add_series(c, NULL, CHART_FAINT_DOTS, CHART_INK);
    chart_add_point(c, one->at_ms, y, note);
  }
}

static void append_timeline(GString *page, const GArray *all, const GPtrArray *histories) {
  g_autoptr(chart) c =
      chart_new((chart_axis){"time since the start, ms", false}, (chart_axis){"function", false});
  unsigned lanes = MIN(histories->len, MOST_LANES);
  for (unsigned i = 0; i < lanes; i++)
    add_lane(c, all, ((const history *)histories->pdata[i])->top.function,
             g_array_index(all, compilation, all->len - 1).at_ms * TIMELINE_OVERHANG);
  for (int level = 0; level < LEVEL_COUNT; level++)
    chart_add_series(c, level_names[level], CHART_BARS, level_colour(level));
  chart_add_series(c, "loop replaced on the stack", CHART_FAINT_DOTS, CHART_INK);
  html_printf(page, "<h3>Tier-ups</h3>\n<p>When the functions that cost most to compile moved up. "
                    "Pointing at a bar gives its modifier and compile time.</p>\n");
  chart_append(c, page);
}

static void append_functions(GString *page, const GPtrArray *histories) {
  unsigned shown = MIN(histories->len, REPORT_MOST_ROWS);
  html_printf(page, "<h3>Functions</h3>\n<p>The dearest to compile come first.");
  report_end_note(page, histories->len);
  html_table_begin(page, "function|top level|its modifier|compilations|loops replaced|"
                         "compile time, ms|first compiled at, ms|top level at, ms");
  for (unsigned i = 0; i < shown; i++) {
    const history *h = g_ptr_array_index(histories, i);
    html_row(page);
    html_name_cell(page, h->top.function);
    html_number_cell(page, h->top.level, 0);
    html_code_cell(page, h->top.modifier ? h->top.modifier : "");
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
  g_autoptr(GPtrArray) histories = histories_new(all);
  append_timeline(page, all, histories);
  append_totals(page, all);
  append_functions(page, histories);
  return true;
}

void report_runs(GString *page, json_t *runs) {
  g_autoptr(chart) c =
      chart_new((chart_axis){"optimising, ms", false}, (chart_axis){"in the program, ms", false});
  chart_add_series(c, "run", CHART_DOTS, 0);
  const char *name = NULL;
  json_t *stats = NULL;
  json_object_foreach(runs, name, stats) {
    chart_add_point(c, report_number(stats, "optimize_ms"), report_number(stats, "guest_ms"), name);
  }
  chart_add_pareto_front(c);
  html_printf(page, "<h2>Runs compared</h2>\n");
  chart_append(c, page);
}
