#include "cli/command.h"
#include "core/plan.h"

#include <stdio.h>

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

bool command_explain(char **argv, GError **error) {
  const GOptionEntry options[] = {{0}};
  const command_syntax syntax = {.operands = "0xHEX",
                                 .summary = "Lists the steps that a modifier keeps and drops.",
                                 .example = "jitune explain 0x3ffffffffffffff",
                                 .options = options};
  g_auto(command_line) line = {0};
  if (!command_parse(&syntax, argv, &line, error)) return false;
  if (!line.operands[0]) return fail(error, "explain needs a modifier");
  return explain_modifier(line.operands[0], error);
}
