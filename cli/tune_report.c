#include "cli/tune_report.h"

#include "core/step.h"

#include <math.h>
#include <stdio.h>

static bool higher_is_better(const tune_options *o) {
  return o->objective == OBJECTIVE_COMMAND && o->command.score == SCORE_HIGHER;
}

static const char *measure_name(const tune_options *o) {
  if (o->objective == OBJECTIVE_COMMAND) return o->command.score == SCORE_TIME ? "time" : "score";
  return o->objective == OBJECTIVE_TOTAL ? "compile and run time" : "run time";
}

static void print_finding(const tune_options *o, const tune_finding *f) {
  if (o->objective == OBJECTIVE_COMMAND)
    fputs("  the command", stdout);
  else
    printf("  %s (%.0f%% of the run)", *f->function ? f->function : "other functions",
           100 * f->share);
  printf(": %.3f of -O3's %s in the search, with %u of %d steps\n    %s\n",
         higher_is_better(o) ? 1 / f->ratio : f->ratio, measure_name(o), f->steps, STEP_COUNT,
         *f->edits ? f->edits : "no edit");
}

static void print_comparison(const tune_options *o, const tune_comparison *c) {
  estimate r = c->ratio;
  printf("  over %-20s ", c->name);
  if (isnan(r.mean)) {
    puts("unknown, since that went wrong");
    return;
  }
  bool better = r.mean < 1;
  if (higher_is_better(o)) r = (estimate){1 / r.mean, 1 / r.high, 1 / r.low};
  printf("%.3f (%.3f to %.3f)  ", r.mean, r.low, r.high);
  if (r.low == 1 && r.high == 1)
    puts("the same");
  else
    printf("%.1f%% %s%s\n", 100 * fabs(r.mean - 1), better ? "better" : "worse",
           estimate_is_within_noise(r) ? ", which is within the noise" : "");
}

void tune_report_print(const tune_options *options, const tune_report *report) {
  printf("%s%zu experiments are in %s", report->interrupted ? "Interrupted. " : "",
         report->experiments, report->state);
  if (options->objective != OBJECTIVE_COMMAND)
    printf("; functions with plans of their own: %u", report->pinned_functions);
  puts(".");
  for (unsigned i = 0; i < report->findings->len; i++)
    print_finding(options, &g_array_index(report->findings, tune_finding, i));
  if (report->comparisons->len)
    printf("The tuned model's %s, in %u fresh runs of each, with 95%% intervals:\n",
           measure_name(options), report->runs);
  for (unsigned i = 0; i < report->comparisons->len; i++)
    print_comparison(options, &g_array_index(report->comparisons, tune_comparison, i));
  if (!report->rejection) {
    printf("Wrote %s.\n", options->output);
    return;
  }
  printf("The tuned model is not used: %s.\n", report->rejection);
  if (report->instead)
    printf("Wrote %s to %s instead.", report->instead, options->output);
  else
    printf("%s is unchanged.", options->output);
  puts(" The same command goes on searching.");
}
