#include "bench/chart.h"
#include "bench/evaluation.h"
#include "bench/html.h"
#include "bench/report.h"

#include <math.h>
#include <string.h>

typedef struct {
  const char *mode, *reference;
  json_t *summary, *programs;
  metric first, last; /* the first two are plotted */
} view;

static const char *text_of(const json_t *object, const char *key) {
  const char *text = json_string_value(json_object_get(object, key));
  return text ? text : "";
}

static const json_t *entry_of(const json_t *object, metric m) {
  return json_object_get(object, metric_key(m));
}

static double ratio_of(const json_t *result, metric m) {
  return report_number(json_object_get(entry_of(result, m), "ratio"), "mean");
}

static void add_programs(chart *c, const view *v, const char *contender) {
  for (size_t i = 0; i < json_array_size(v->programs); i++) {
    const json_t *program = json_array_get(v->programs, i);
    const json_t *results = json_object_get(program, "results");
    g_autofree char *name = g_strdup_printf("%s on %s", contender, text_of(program, "name"));
    for (size_t who = 0; who < json_array_size(results); who++) {
      const json_t *result = json_array_get(results, who);
      if (strcmp(text_of(result, "contender"), contender) == 0)
        chart_add_point(c, ratio_of(result, v->first), ratio_of(result, v->first + 1), name);
    }
  }
}

static void append_chart(GString *page, const view *v) {
  metric x = v->first, y = v->first + 1;
  g_autofree char *x_title = g_strdup_printf("%s over that of %s", metric_name(x), v->reference);
  g_autofree char *y_title = g_strdup_printf("%s over that of %s", metric_name(y), v->reference);
  g_autoptr(chart) c =
      chart_new((chart_axis){x_title, x == METRIC_WALL}, (chart_axis){y_title, true});
  chart_add_series(c, NULL, CHART_DOTS, CHART_INK);
  chart_add_point(c, 1, 1, v->reference);
  for (size_t who = 0; who < json_array_size(v->summary); who++) {
    const json_t *row = json_array_get(v->summary, who);
    const char *contender = text_of(row, "contender");
    chart_add_series(c, contender, CHART_DOTS, (int)who);
    chart_add_point(c, report_number(entry_of(row, x), "mean"),
                    report_number(entry_of(row, y), "mean"), contender);
    chart_add_series(c, NULL, CHART_FAINT_DOTS, (int)who);
    if (json_array_size(v->programs) > 1) add_programs(c, v, contender);
  }
  chart_add_pareto_front(c);
  chart_append(c, page);
}

static void append_ratio_cell(GString *page, const json_t *ratio) {
  double mean = report_number(ratio, "mean"), low = report_number(ratio, "low");
  if (isnan(mean)) {
    html_text_cell(page, "");
    return;
  }
  html_printf(page, "<td data-value=\"%g\">%s%.3f", mean,
              json_is_true(json_object_get(ratio, "within_noise")) ? "~ " : "", mean);
  if (!isnan(low))
    html_printf(page, " <small>(%.2f to %.2f)</small>", low, report_number(ratio, "high"));
  html_printf(page, "</td>");
}

static void append_summary(GString *page, const view *v) {
  g_autoptr(GString) headings = g_string_new("contender|programs");
  for (metric m = v->first; m <= v->last; m++)
    g_string_append_printf(headings, "|%s ratio|worst", metric_name(m));
  html_table_begin(page, headings->str);
  for (size_t who = 0; who < json_array_size(v->summary); who++) {
    const json_t *row = json_array_get(v->summary, who);
    if (!entry_of(row, v->last)) continue;
    html_row(page);
    html_text_cell(page, text_of(row, "contender"));
    html_number_cell(page, report_number(entry_of(row, v->last), "programs"), 0);
    for (metric m = v->first; m <= v->last; m++) {
      append_ratio_cell(page, entry_of(row, m));
      html_number_cell(page, report_number(entry_of(row, m), "worst"), 2);
    }
  }
  html_table_end(page);
}

static void append_programs(GString *page, const view *v) {
  g_autoptr(GString) headings = g_string_new("program|contender|result");
  for (metric m = v->first; m <= v->last; m++)
    g_string_append_printf(headings, "|%s, %s|ratio", metric_name(m), metric_unit(m));
  html_table_begin(page, headings->str);
  for (size_t i = 0; i < json_array_size(v->programs); i++) {
    const json_t *program = json_array_get(v->programs, i);
    const json_t *results = json_object_get(program, "results");
    for (size_t who = 0; who < json_array_size(results); who++) {
      const json_t *result = json_array_get(results, who);
      html_row(page);
      html_text_cell(page, text_of(program, "name"));
      html_text_cell(page, text_of(result, "contender"));
      html_printf(page, "<td title=\"%s\">%s</td>", text_of(result, "reason"),
                  text_of(result, "verdict"));
      for (metric m = v->first; m <= v->last; m++) {
        html_number_cell(page, report_number(entry_of(result, m), "mean"), 1);
        append_ratio_cell(page, json_object_get(entry_of(result, m), "ratio"));
      }
    }
  }
  html_table_end(page);
}

static void choose_metrics(view *v) {
  const json_t *row = json_array_get(v->summary, 0);
  bool of_plans = strcmp(v->mode, "plans") == 0;
  if (entry_of(row, METRIC_BASELINE_COUNT)) {
    v->first = METRIC_BASELINE_COUNT;
    v->last = METRIC_COMPILATIONS;
  } else if (of_plans || entry_of(row, METRIC_COMPILE)) {
    v->first = METRIC_COMPILE;
    v->last = of_plans ? METRIC_TOTAL : METRIC_WALL;
  } else {
    v->first = METRIC_WALL;
    v->last = METRIC_MEMORY;
  }
}

bool report_evaluation(GString *page, json_t *json, const char *name, GError **error) {
  view v = {0};
  int runs = 0;
  json_error_t cause;
  if (report_number(json, "version") != (double)EVALUATION_VERSION)
    return fail(error, "%s: not an evaluation of format version %d", name, EVALUATION_VERSION);
  if (json_unpack_ex(json, &cause, 0, "{s:s,s:s,s:i,s:o,s:o}", "mode", &v.mode, "reference",
                     &v.reference, "runs", &runs, "summary", &v.summary, "programs", &v.programs))
    return fail(error, "%s: damaged evaluation: %s", name, cause.text);
  choose_metrics(&v);
  html_printf(
      page,
      "<h2>Evaluation: %s</h2>\n<p>Mode: %s. Runs of each: %d. Ratios are to %s, and lower is "
      "better. Large dots are geometric means, small ones single programs. Intervals hold 95%%; ~ "
      "marks a difference within the noise.</p>\n",
      name, v.mode, runs, v.reference);
  append_chart(page, &v);
  append_summary(page, &v);
  html_printf(page, "<h3>Programs</h3>\n");
  append_programs(page, &v);
  return true;
}
