#include "cli/suite_options.h"

static bool add_operands(suite *s, job *j, command_line *line, GError **error) {
  for (char **file = line->operands; *file; file++)
    if (g_file_test(*file, G_FILE_TEST_IS_DIR) || g_str_has_suffix(*file, ".suite"))
      return fail(error, "%s is not a program: give it as --suite %s", *file, *file);
  return job_take_command_line(j, line, error) && suite_take_job(s, j, error);
}

static bool add_cases(suite *s, suite_options *options, command_line *line, GError **error) {
  job *j = &options->job;
  if (line->operands[0] || !options->suites) {
    if (!add_operands(s, j, line, error)) return false;
  } else if (line->arguments[0] || j->input || j->includes || j->defines || j->libraries ||
             j->library_paths) {
    return fail(error,
                "arguments, --input, -I, -D, -l and -L go with FILE...; a suite has its own");
  }
  for (char **path = options->suites; path && *path; path++) {
    bool added =
        g_file_test(*path, G_FILE_TEST_IS_DIR)
            ? suite_add_workloads(s, *path, options->size ? options->size : "medium", error)
            : suite_add_file(s, *path, error);
    if (!added) return false;
  }
  g_auto(GStrv) only = option_items_new(options->only);
  return !*only || suite_keep(s, (const char *const *)only, error);
}

suite *suite_from_options(suite_options *options, command_line *line, GError **error) {
  g_autoptr(suite) s = suite_new();
  return add_cases(s, options, line, error) ? g_steal_pointer(&s) : NULL;
}

void suite_options_clear(suite_options *options) {
  job_clear(&options->job);
  g_strfreev(options->suites);
  g_strfreev(options->only);
  g_free(options->size);
}

char **option_items_new(char **values) {
  g_autofree char *joined = values ? g_strjoinv(",", values) : g_strdup("");
  char **items = g_strsplit(joined, ",", -1);
  for (char **item = items; *item; item++) g_strstrip(*item);
  return items;
}
