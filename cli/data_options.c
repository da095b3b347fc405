#include "cli/data_options.h"

void data_options_init(data_options *o) {
  rank_options *rank = &o->train.rank;
  *o = (data_options){
      .train = train_default_options(),
      .entries = {{"exclude", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, (void *)&o->excluded,
                   "Leave out a program; may be repeated", "PROGRAM"},
                  {"search", 0, 0, G_OPTION_ARG_FILENAME, (void *)&o->search,
                   "Learn from these searches only, such as random,progressive (default: merged)",
                   "LIST"},
                  {"top", 0, 0, G_OPTION_ARG_INT, &rank->top,
                   "svm: the N best modifiers of each function; 0 for all (default: 1)", "N"},
                  {"within", 0, 0, G_OPTION_ARG_DOUBLE, &rank->within,
                   "svm: the modifiers within M percent of the best", "M"},
                  {"trim", 0, 0, G_OPTION_ARG_INT, &rank->trim,
                   "svm: drop classes with fewer than N examples (default: 2)", "N"},
                  {"classes", 0, 0, G_OPTION_ARG_INT, &rank->classes,
                   "svm: keep the N most frequent classes; 0 for all (default: 128)", "N"}}};
  rank->top = G_MAXINT; /* not given */
}

void data_options_clear(data_options *o) {
  g_strfreev(o->excluded);
  g_free(o->search);
}

archive *data_options_load(data_options *o, const command_line *line, GError **error) {
  rank_options *rank = &o->train.rank;
  if (rank->top == G_MAXINT) rank->top = rank->within > 0 ? 0 : train_default_options().rank.top;
  o->train.filter.excluded = (const char *const *)o->excluded;
  if (o->search && !searches_parse(o->search, &o->train.filter.searches, error)) return NULL;
  if (!train_check_options(&o->train, error)) return NULL;
  if (line->operands[0]) return archive_load((const char *const *)line->operands, error);
  error_set(error, "name at least one archive; `jitune collect` makes them");
  return NULL;
}
