#include "cli/command.h"

#include <string.h>

static bool takes_value(const GOptionEntry *options, char letter) {
  for (; options && options->long_name; options++)
    if (options->short_name == letter) return options->arg != G_OPTION_ARG_NONE;
  return false;
}

/* The words before "--". Compilers take -lm as well as -l m; GLib only the latter. */
static char **option_words_new(const command_syntax *syntax, char ***argv) {
  g_autoptr(GStrvBuilder) words = g_strv_builder_new();
  for (; **argv && strcmp(**argv, "--") != 0; ++*argv) {
    const char *word = **argv;
    if (word[0] == '-' && word[1] && word[2] &&
        (takes_value(syntax->options, word[1]) || takes_value(syntax->shared_options, word[1])))
      g_strv_builder_add_many(words, (char[]){'-', word[1], 0}, word + 2, NULL);
    else
      g_strv_builder_add(words, word);
  }
  return g_strv_builder_end(words);
}

bool command_parse(const command_syntax *syntax, char **argv, command_line *line, GError **error) {
  g_autofree char *name = g_strconcat("jitune ", argv[0], NULL);
  g_autofree char *example = g_strdup_printf("Example:\n  %s\n", syntax->example);
  g_autoptr(GOptionContext) context = g_option_context_new(syntax->operands);
  g_set_prgname(name);
  g_option_context_set_summary(context, syntax->summary);
  g_option_context_set_description(context, example);
  g_option_context_add_main_entries(context, syntax->options, NULL);
  if (syntax->shared_options)
    g_option_context_add_main_entries(context, syntax->shared_options, NULL);

  g_auto(GStrv) words = option_words_new(syntax, &argv);
  if (!g_option_context_parse_strv(context, &words, error)) return false;
  line->operands = g_strdupv(words + 1);
  line->arguments = g_strdupv(*argv ? argv + 1 : argv);
  return true;
}

void command_line_clear(command_line *line) {
  g_strfreev(line->operands);
  g_strfreev(line->arguments);
}
