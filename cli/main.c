#include "cli/command.h"

#include <stdio.h>
#include <string.h>

#define AS_ROW(name, summary) {#name, summary, command_##name},
static const struct {
  const char *name, *summary;
  bool (*perform)(char **argv, GError **error);
} commands[] = {COMMANDS(AS_ROW)};

static void print_usage(FILE *stream) {
  fputs("Usage: jitune COMMAND [OPTION...]\n\n"
        "A JIT for LLVM IR and C that learns which passes each function deserves.\n\n",
        stream);
  for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
    fprintf(stream, "  %-9s%s\n", commands[i].name, commands[i].summary);
  fputs("\n`jitune COMMAND --help` gives a command's options and an example.\n", stream);
}

/* GLib would convert its help to the locale's character set, and we never set a locale. */
static void print_unconverted(const char *text) { fputs(text, stdout); }

static bool dispatch(char **argv, GError **error) {
  for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
    if (strcmp(argv[0], commands[i].name) == 0) return commands[i].perform(argv, error);
  if (strcmp(argv[0], "--version") == 0)
    puts("jitune " JITUNE_VERSION " (LLVM " JITUNE_LLVM_VERSION ")");
  else if (strcmp(argv[0], "--help") == 0 || strcmp(argv[0], "-h") == 0)
    print_usage(stdout);
  else
    return fail(error, "unknown command '%s'; `jitune --help` lists them", argv[0]);
  return true;
}

int main(int argc, char **argv) {
  if (argc < 2) {
    print_usage(stderr);
    return EXIT_JITUNE_FAILED;
  }
  g_set_print_handler(print_unconverted);
  g_autoptr(GError) error = NULL;
  if (dispatch(argv + 1, &error) && (fflush(stdout) == 0 && !ferror(stdout))) return 0;
  fprintf(stderr, "jitune: %s\n", error ? error->message : "cannot write to standard output");
  return EXIT_JITUNE_FAILED;
}
