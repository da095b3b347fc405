#include "bench/report.h"

#include "bench/evaluation.h"
#include "bench/html.h"

#include <math.h>

double report_number(const json_t *object, const char *key) {
  const json_t *value = json_object_get(object, key);
  return json_is_number(value) ? json_number_value(value) : NAN;
}

void report_end_note(GString *page, unsigned rows) {
  if (rows > REPORT_MOST_ROWS)
    html_printf(page, " Of %u, the %d most important are shown.", rows, REPORT_MOST_ROWS);
  html_printf(page, "</p>\n");
}

static bool add_file(GString *page, archive *records, json_t *runs, const char *path,
                     GError **error) {
  g_autoptr(FILE) stream = archive_stream_new(path, error);
  if (!stream) return false;
  int first = ungetc(getc(stream), stream);
  if (first != '{' && !g_ascii_isspace(first)) return archive_read(records, stream, path, error);

  json_error_t cause;
  json_auto_t *json = json_loadf(stream, 0, &cause);
  g_autofree char *name = g_filename_display_name(path);
  if (!json) return fail(error, "%s:%d: %s", path, cause.line, cause.text);
  if (g_strcmp0(json_string_value(json_object_get(json, "format")), EVALUATION_FORMAT) == 0)
    return report_evaluation(page, json, name, error);
  if (!json_is_array(json_object_get(json, "compilations")))
    return fail(error, "%s: not JSON from `jitune eval` or `jitune run --stats`", path);
  json_object_set(runs, name, json);
  return true;
}

GString *report_new(const char *const *paths, GError **error) {
  g_autoptr(GString) page = html_page_new();
  g_autoptr(archive) records = archive_new();
  json_auto_t *runs = json_object();
  for (; *paths; paths++)
    if (!add_file(page, records, runs, *paths, error)) return NULL;
  if (records->llvm_version && !report_archive(page, records, error)) return NULL;
  if (json_object_size(runs) > 1) report_runs(page, runs);
  const char *name = NULL;
  json_t *stats = NULL;
  json_object_foreach(runs, name, stats) {
    if (!report_stats(page, stats, name, error)) return NULL;
  }
  html_page_end(page);
  return g_steal_pointer(&page);
}
