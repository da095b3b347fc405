#include "cli/job_options.h"
#include "cli/policy_options.h"
#include "core/level.h"
#include "runtime/load/outline.h"
#include "train/describe.h"
#include "train/predict.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static bool explain_modifier(const char *text, GError **error) {
  modifier m = 0;
  if (!modifier_parse(text, &m, error)) return false;
  plan p = plan_from_modifier(m);
  for (step s = 0; s < STEP_COUNT; s++)
    printf("%2u  %-7s  %-25s %s\n", s, modifier_keeps(m, s) ? "kept" : "dropped", step_name(s),
           step_summary(s));
  g_autofree char *passes = plan_passes_new(&p);
  g_autofree char *backend = plan_backend_options_new(&p);
  printf("\nopt -passes='%s'\nllc %s\n", passes, backend);
  return true;
}

static void explain_function(const outlined_function *function, const model *m, double balance) {
  enum { COLUMNS = 4 };
  printf("%s\n", function->name);
  for (feature f = 0; f < FEATURE_COUNT; f++)
    printf("  %-16s %5u%s", feature_name(f), function->features.value[f],
           (f + 1) % COLUMNS && f + 1 < FEATURE_COUNT ? "" : "\n");
  for (unsigned level = LEVEL_WARM; level < LEVEL_COUNT; level++) {
    policy_query query = {&function->features, level, level_typical_hotness_ms(level),
                          function->name};
    modifier chosen = model_choose(m, &query, balance).plan.modifier;
    g_autofree char *reason = model_explanation_new(m, &query, balance);
    printf("  level %u: " MODIFIER_FORMAT ", %d of %d steps\n%s", level, chosen,
           __builtin_popcountll(chosen), STEP_COUNT, reason);
  }
  putchar('\n');
}

static bool explain_functions(const job *j, const char *only, const model *m, double balance,
                              GError **error) {
  g_autoptr(GArray) functions = outline_new(j, error);
  if (!functions) return false;
  unsigned shown = 0;
  for (unsigned i = 0; i < functions->len; i++) {
    const outlined_function *function = &g_array_index(functions, outlined_function, i);
    if (only && strcmp(function->name, only) != 0) continue;
    explain_function(function, m, balance);
    shown++;
  }
  if (shown) return true;
  return only ? fail(error, "%s: defines no function '%s'", j->files[0], only)
              : fail(error, "%s: defines no function", j->files[0]);
}

bool command_explain(char **argv, GError **error) {
  g_auto(job) j = {0};
  policy_options choice = {0};
  g_autofree char *only = NULL;
  const GOptionEntry options[] = {
      {"function", 0, 0, G_OPTION_ARG_FILENAME, &only, "Show only this function", "NAME"},
      MODEL_OPTIONS(choice),
      JOB_OPTIONS(j),
      {0}};
  const command_syntax syntax = {
      .operands = "[0xHEX | FILE...]",
      .summary = "For a modifier, lists the steps that it keeps and drops. For files, shows each\n"
                 "function's features, and the plan that the model picks at each level and why.\n"
                 "With neither, describes the model.",
      .example = "jitune explain --function main demo.c",
      .options = options};
  g_auto(command_line) line = {0};
  if (!command_parse(&syntax, argv, &line, error)) return false;
  const char *first = line.operands[0];
  if (first && g_ascii_strncasecmp(first, "0x", 2) == 0 && !g_file_test(first, G_FILE_TEST_EXISTS))
    return line.operands[1] ? fail(error, "explain takes one modifier, or files")
                            : explain_modifier(first, error);
  if (!isfinite(choice.balance) || choice.balance < 0)
    return fail(error, "the balance must be a positive number, not %g", choice.balance);
  g_autoptr(model) m = model_load(choice.model, error);
  if (!m) return false;
  if (first)
    return job_take_command_line(&j, &line, error) &&
           explain_functions(&j, only, m, choice.balance, error);
  g_autofree char *summary = model_summary_new(m);
  fputs(summary, stdout);
  return true;
}
