/* job_options.h: the words of a command line that describe a program. */
#pragma once

#include "cli/command.h"
#include "core/job.h"

// clang-format off
#define JOB_OPTIONS(j) \
  {"include", 'I', 0, G_OPTION_ARG_FILENAME_ARRAY, &(j).includes, "Search DIR for headers", "DIR"}, \
  {"define", 'D', 0, G_OPTION_ARG_FILENAME_ARRAY, &(j).defines, "Define a macro", "NAME[=VALUE]"}, \
  {"library", 'l', 0, G_OPTION_ARG_FILENAME_ARRAY, &(j).libraries, "Load a shared library", "NAME"}, \
  {"library-path", 'L', 0, G_OPTION_ARG_FILENAME_ARRAY, &(j).library_paths, "Search DIR for libraries", "DIR"}
// clang-format on

/* Moves the files and arguments into the job, and names it after its first file. */
bool job_take_command_line(job *j, command_line *line, GError **error);
