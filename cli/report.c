#include "bench/report.h"
#include "cli/command.h"
#include "cli/output_check.h"
#include "core/file.h"

#include <stdio.h>

bool command_report(char **argv, GError **error) {
  g_autofree char *output = NULL;
  const GOptionEntry options[] = {{"output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
                                   "Write the page here (report.html)", "FILE"},
                                  {0}};
  const command_syntax syntax = {
      .operands = "FILE...",
      .summary =
          "Writes one self-contained HTML page from archives, the JSON of `jitune eval` and\n"
          "the statistics of `jitune run --stats`, in any mix.",
      .example = "jitune report -o report.html sweep.archive eval.json stats.json",
      .options = options};
  g_auto(command_line) line = {0};
  if (!command_parse(&syntax, argv, &line, error)) return false;
  if (!line.operands[0]) return fail(error, "report needs an archive, an evaluation or statistics");
  if (output && !output_check(output, line.operands, "inputs", "page", error)) return false;
  g_autoptr(GString) page = report_new((const char *const *)line.operands, error);
  if (!page || !file_write(output ? output : "report.html", page->str, page->len, error))
    return false;
  if (!output) fputs("wrote report.html\n", stderr);
  return true;
}
