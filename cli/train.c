#include "cli/data_options.h"
#include "cli/output_check.h"
#include "cli/validation_report.h"
#include "train/describe.h"

#include <math.h>
#include <stdio.h>

static bool train_and_save(const archive *a, const train_options *options, const char *path,
                           GError **error) {
  g_autoptr(model) m = train_model(a, options, error);
  if (!m || !model_save(m, path, error)) return false;
  g_autofree char *summary = model_summary_new(m);
  fputs(summary, stdout);
  return true;
}

static const double DEFAULT_RUN_TIME = 1.02;

typedef struct {
  gboolean wanted, json, details;
  double run_time;
} validation_options;

static bool cross_validate(const archive *a, const train_options *options, unsigned learners,
                           const validation_options *shown, GError **error) {
  progress *report = progress_new("cross-validating", 1);
  g_autoptr(validation) v = validation_new(a, options, learners, report, error);
  progress_free(report);
  if (!v) return false;
  if (shown->json)
    validation_print_json(v, shown->run_time);
  else
    validation_print_table(v, shown->run_time, shown->details);
  return true;
}

bool command_train(char **argv, GError **error) {
  g_auto(data_options) data;
  data_options_init(&data);
  train_options *t = &data.train;
  g_autofree char *output = NULL;
  g_autofree char *learner_text = NULL;
  g_autofree char *steps = NULL;
  validation_options shown = {.run_time = NAN};
  const GOptionEntry options[] = {
      {"output", 'o', 0, G_OPTION_ARG_FILENAME, (void *)&output, "The model to write", "FILE"},
      {"learner", 0, 0, G_OPTION_ARG_FILENAME, (void *)&learner_text,
       "forest (default), cost, svm or rules", "NAME"},
      {"balance", 0, 0, G_OPTION_ARG_DOUBLE, &t->tradeoff.balance,
       "The ms of compile time worth 1 ms of run time (default: 3)", "X"},
      {"hotness-exponent", 0, 0, G_OPTION_ARG_DOUBLE, &t->tradeoff.hotness_exponent,
       "Under 1, very hot functions count for less (default: 1)", "X"},
      {"seed", 0, 0, G_OPTION_ARG_INT, &t->seed, "The same seed gives the same model (default: 1)",
       "N"},
      {"portfolio", 0, 0, G_OPTION_ARG_INT, &t->portfolio,
       "forest, cost: the most modifiers at a level (default: 8)", "N"},
      {"shrinkage", 0, 0, G_OPTION_ARG_DOUBLE, &t->shrinkage,
       "cost: the pull towards each modifier's average (default: 100)", "X"},
      {"steps", 0, 0, G_OPTION_ARG_FILENAME, (void *)&steps,
       "rules: the steps to decide, or all (default: codegen,greedy-regalloc,machine-scheduler)",
       "LIST"},
      {"threshold", 0, 0, G_OPTION_ARG_DOUBLE, &t->rule_threshold,
       "rules: ignore gains of up to T percent (default: 2)", "T"},
      {"svm-c", 0, 0, G_OPTION_ARG_DOUBLE, &t->svm_c,
       "svm: the misclassification cost; 0 cross-validates it (default: 10)", "C"},
      {"cross-validate", 0, 0, G_OPTION_ARG_NONE, &shown.wanted,
       "Score the learners and controls, leaving out one program at a time", NULL},
      {"run-time", 0, 0, G_OPTION_ARG_DOUBLE, &shown.run_time,
       "Choose the balance for this run time over -O2's, or compare at it (1.02)", "X"},
      {"details", 0, 0, G_OPTION_ARG_NONE, &shown.details,
       "Add each program's scores, and the curve over the balance", NULL},
      {"json", 0, 0, G_OPTION_ARG_NONE, &shown.json, "Print the scores as JSON", NULL},
      {0}};
  const command_syntax syntax = {
      .operands = "ARCHIVE... (-o MODEL | --cross-validate)",
      .summary = "Trains a model from archives, or scores the learners on them.",
      .example = "jitune train lua.archive sqlite.archive -o my.model",
      .options = options,
      .shared_options = data.entries};
  g_auto(command_line) line = {0};
  if (!command_parse(&syntax, argv, &line, error)) return false;
  if (learner_text && !learner_parse(learner_text, &t->learner, error)) return false;
  if (steps && !steps_parse(steps, &t->rule_steps, error)) return false;
  if (!output == !shown.wanted)
    return fail(error, "train needs either -o MODEL or --cross-validate");
  if (output && (shown.json || shown.details))
    return fail(error, "--json and --details belong to --cross-validate");
  if (isinf(shown.run_time) || shown.run_time <= 0)
    return fail(error, "--run-time must be a positive number, such as 1.02");
  if (output && !output_check(output, line.operands, "archives", "model", error)) return false;
  g_autoptr(archive) a = data_options_load(&data, &line, error);
  if (!a) return false;
  bool calibrates = !isnan(shown.run_time);
  if (output && calibrates && !validation_calibrate(a, t, shown.run_time, error)) return false;
  if (output) return train_and_save(a, t, output, error);
  if (!calibrates) shown.run_time = DEFAULT_RUN_TIME;
  return cross_validate(a, t, learner_text ? 1U << t->learner : ~0U, &shown, error);
}
