#include "tune/tune.h"

static void finding_clear(void *finding) {
  g_free(((tune_finding *)finding)->function);
  g_free(((tune_finding *)finding)->edits);
}

static void comparison_clear(void *comparison) { g_free(((tune_comparison *)comparison)->name); }

tune_report tune_report_new(void) {
  tune_report report = {.findings = g_array_new(FALSE, FALSE, sizeof(tune_finding)),
                        .comparisons = g_array_new(FALSE, FALSE, sizeof(tune_comparison))};
  g_array_set_clear_func(report.findings, finding_clear);
  g_array_set_clear_func(report.comparisons, comparison_clear);
  return report;
}

void tune_report_clear(tune_report *report) {
  g_clear_pointer(&report->findings, g_array_unref);
  g_clear_pointer(&report->comparisons, g_array_unref);
  g_free(report->state);
  g_free(report->rejection);
  g_free(report->instead);
}
