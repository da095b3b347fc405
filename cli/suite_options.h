/* suite_options.h: the words of a command line that say which programs to run repeatedly:
 * FILE... [-- ARG...], suite files, folders of workloads, or any mix of them. */
#pragma once

#include "cli/job_options.h"
#include "core/suite.h"

typedef struct {
  job job; /* of FILE... */
  char **suites, **only;
  char *size;
} suite_options;

#define SUITE_OPERANDS "[FILE... [-- ARG...]]"

// clang-format off
#define SUITE_OPTIONS(o) \
  {"suite", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &(o).suites, "Run a suite file, or a folder of prepared workloads", "PATH"}, \
  {"size", 0, 0, G_OPTION_ARG_FILENAME, &(o).size, "The workloads' input: small, medium (default) or large", "SIZE"}, \
  {"only", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &(o).only, "Run only these programs of the suite", "NAME,..."}, \
  {"input", 0, 0, G_OPTION_ARG_FILENAME, &(o).job.input, "The standard input of each run of FILE...", "FILE"}, \
  JOB_OPTIONS((o).job)
// clang-format on

/* Never empty. Takes the operands and arguments out of `line`, and the job out of `options`. */
suite *suite_from_options(suite_options *options, command_line *line, GError **error);

void suite_options_clear(suite_options *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(suite_options, suite_options_clear)

/* The items of an option that can be repeated and takes lists with commas. Free with g_strfreev. */
char **option_items_new(char **values);
