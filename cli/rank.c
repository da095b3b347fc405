#include "train/rank.h"
#include "cli/data_options.h"

#include <stdio.h>

bool command_rank(char **argv, GError **error) {
  g_auto(data_options) data;
  data_options_init(&data);
  g_autofree char *prefix = NULL;
  const GOptionEntry options[] = {{"output", 'o', 0, G_OPTION_ARG_FILENAME, (void *)&prefix,
                                   "Write PREFIX.levelN.data, .scaling and .index", "PREFIX"},
                                  {0}};
  const command_syntax syntax = {
      .operands = "ARCHIVE... -o PREFIX",
      .summary = "Ranks experiments by R/I + C/T and writes a LIBLINEAR data set for each level.",
      .example = "jitune rank lua.archive sqlite.archive --top 3 --within 5 -o ranked",
      .options = options,
      .shared_options = data.entries};
  g_auto(command_line) line = {0};
  if (!command_parse(&syntax, argv, &line, error)) return false;
  if (!prefix) return fail(error, "rank needs -o PREFIX");
  g_autoptr(archive) a = data_options_load(&data, &line, error);
  g_autoptr(corpus) c = a ? corpus_new(a, &data.train.filter, error) : NULL;
  if (!c) return false;
  for (unsigned level = LEVEL_WARM; level < LEVEL_COUNT; level++) {
    g_autoptr(data_set) d = data_set_new(c, level, &data.train.rank);
    g_autofree char *stem = g_strdup_printf("%s.level%u", prefix, level);
    if (!data_set_save(d, stem, error)) return false;
    printf("%s.data: %u examples in %u classes\n", stem, d->examples->len, d->classes->len);
  }
  return true;
}
