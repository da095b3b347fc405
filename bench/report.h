/* report.h: one self-contained HTML page from archives, evaluations and statistics of runs. Files
 * are told apart by their content. Archives are merged; the others each get a section. */
#pragma once

#include "core/archive.h"

#include <jansson.h>

/* `paths` ends in NULL. */
GString *report_new(const char *const *paths, GError **error);

/* The sections. `name` is for headings and messages. */
bool report_archive(GString *page, const archive *a, GError **error);
bool report_evaluation(GString *page, json_t *json, const char *name, GError **error);
bool report_stats(GString *page, json_t *stats, const char *name, GError **error);

/* Compares runs, given as an object from names to statistics. */
void report_runs(GString *page, json_t *runs);

/* A number of a JSON object; NaN where there is none. */
double report_number(const json_t *object, const char *key);

/* Tables stop here, at their least important rows, so that the page stays quick to open. */
enum { REPORT_MOST_ROWS = 2000 };

/* Ends the paragraph before a table or chart of that many rows, saying if some are left out. */
void report_end_note(GString *page, unsigned rows);
