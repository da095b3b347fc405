#include "train/export.h"
#include "cli/command.h"
#include "cli/json_output.h"
#include "train/describe.h"

#include <string.h>

static bool print_pipeline(member best, const char *format) {
  plan p = plan_from_modifier(best.modifier);
  g_autofree char *passes = plan_passes_new(&p);
  g_autofree char *backend = plan_backend_options_new(&p);
  if (strcmp(format, "pipeline") == 0) {
    printf("# " MODIFIER_FORMAT
           ": in training, %.2f of -O2's compile time and %.3f of its run time\n"
           "opt -passes='%s'\nllc %s\n",
           best.modifier, best.compile_ratio, best.slowdown, passes, backend);
  } else if (strcmp(format, "passes") == 0) {
    puts(passes);
  } else if (strcmp(format, "backend") == 0) {
    puts(backend);
  } else if (strcmp(format, "json") == 0) {
    json_print_take(json_pack("{si so ss ss sf sf}", "version", 1, "modifier",
                              json_sprintf(MODIFIER_FORMAT, best.modifier), "passes", passes,
                              "backend", backend, "compile_time", best.compile_ratio, "run_time",
                              best.slowdown));
    putchar('\n');
  } else {
    return false;
  }
  return true;
}

static bool print_take(char *text) {
  bool printed = text != NULL;
  if (text) fputs(text, stdout);
  g_free(text);
  return printed;
}

bool command_export(char **argv, GError **error) {
  g_autofree char *path = NULL;
  g_autofree char *given_format = NULL;
  int level = LEVEL_BASELINE;
  const GOptionEntry options[] = {{"model", 0, 0, G_OPTION_ARG_FILENAME, (void *)&path,
                                   "Instead of the embedded model", "FILE"},
                                  {"format", 0, 0, G_OPTION_ARG_FILENAME, (void *)&given_format,
                                   "pipeline (default), passes, backend, json, c or summary",
                                   "NAME"},
                                  {"level", 0, 0, G_OPTION_ARG_INT, &level,
                                   "The best pipeline for this level, not for all at once", "1-3"},
                                  {0}};
  const command_syntax syntax = {
      .operands = "",
      .summary =
          "Prints a model's best fixed pipeline for stock LLVM, its rules as C, or its summary.",
      .example =
          "opt -passes=\"$(jitune export --model my.model --format passes)\" in.bc -o out.bc",
      .options = options};
  g_auto(command_line) line = {0};
  if (!command_parse(&syntax, argv, &line, error)) return false;
  if (line.operands[0])
    return fail(error, "export takes no operand; did you mean --model %s?", line.operands[0]);
  if (level < LEVEL_BASELINE || level > LEVEL_TOP)
    return fail(error, "--level must be 1, 2 or 3, not %d", level);
  g_autoptr(model) m = model_load(path, error);
  if (!m) return false;
  const char *format = given_format ? given_format : "pipeline";
  if (strcmp(format, "c") == 0)
    return print_take(export_rules_new(m, path ? path : "the embedded model", error));
  if (strcmp(format, "summary") == 0) return print_take(model_summary_new(m));
  return print_pipeline(export_best_fixed(m, (unsigned)level), format) ||
         fail(error, "unknown format '%s': use pipeline, passes, backend, json, c or summary",
              format);
}
