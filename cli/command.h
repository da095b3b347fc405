/* command.h: the subcommands. Each parses its options, calls the libraries and prints; results go
 * to stdout and progress to stderr. A command that returns false has set the error. */
#pragma once

#include "core/error.h"

// clang-format off
#define COMMANDS(X) \
  X(run, "Run IR or C") \
  X(tune, "Find, confirm and keep better plans for your own program") \
  X(collect, "Time hot functions under many modifiers") \
  X(dump, "Print archives as text, CSV or JSON") \
  X(rank, "Write LIBLINEAR data sets from archives") \
  X(train, "Train a model from archives, or cross-validate the learners") \
  X(export, "Print a model's best pipeline, each function's plans, or its rules as C") \
  X(serve, "Serve a model over named pipes") \
  X(eval, "Compare plans with -O2, or jitune with its peers") \
  X(report, "Draw archives, evaluations and statistics on one HTML page") \
  X(explain, "Show a modifier's steps, or each function's features and plans")
// clang-format on

#define COMMAND_AS_PROTOTYPE(name, summary) bool command_##name(char **argv, GError **error);
COMMANDS(COMMAND_AS_PROTOTYPE)

typedef struct {
  const char *operands; /* "FILE... [-- ARG...]" */
  const char *summary;
  const char *example; /* a whole command line */
  const GOptionEntry *options;
  const GOptionEntry *shared_options; /* may be NULL */
} command_syntax;

typedef struct {
  char **operands;  /* NULL-terminated, maybe empty */
  char **arguments; /* what follows "--", likewise */
} command_line;

/* Parses a command's argv, whose first word is its name; prints and exits on --help. Give options
 * that take text the type G_OPTION_ARG_FILENAME, which passes any bytes through. */
bool command_parse(const command_syntax *syntax, char **argv, command_line *line, GError **error);
void command_line_clear(command_line *line);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(command_line, command_line_clear)
