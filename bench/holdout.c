#include "bench/holdout.h"

#include "core/progress.h"
#include "train/train.h"

#include <string.h>

typedef struct {
  const suite *suite;
  const archive *archive;
  const char *folder;
  GArray *holdouts;
  progress *progress;
} school;

static void holdout_clear(void *pointer) {
  holdout *h = pointer;
  g_free(h->name);
  g_hash_table_unref(h->models);
}

static bool holds_program(const archive *a, const char *name) {
  for (size_t i = 0; i < a->records->len; i++)
    if (strcmp(archive_string(a, archive_record(a, i)->program), name) == 0) return true;
  return false;
}

static char **searches_present_new(const archive *a) {
  unsigned present = 0;
  for (size_t i = 0; i < a->records->len; i++) present |= 1U << archive_record(a, i)->search;
  g_autoptr(GStrvBuilder) names = g_strv_builder_new();
  for (search_kind kind = 0; kind < SEARCH_COUNT; kind++)
    if (present >> kind & 1) g_strv_builder_add(names, search_name(kind));
  if (__builtin_popcount(present) != 1) g_strv_builder_add(names, "merged");
  return g_strv_builder_end(names);
}

static bool train_without(const archive *a, train_options options, const char *program,
                          const char *path, GError **error) {
  const char *excluded[] = {program, NULL};
  if (holds_program(a, program)) options.filter.excluded = excluded;
  g_autoptr(model) m = train_model(a, &options, error);
  return m && model_save(m, path, error);
}

static bool add_holdout(const school *at, const char *search, const char *learner_text,
                        GError **error) {
  train_options options = train_default_options();
  if (!searches_parse(search, &options.filter.searches, error) ||
      (learner_text && !learner_parse(learner_text, &options.learner, error)))
    return false;
  unsigned number = at->holdouts->len, count = suite_count(at->suite);
  holdout h = {g_strjoin("/", search, learner_text, NULL),
               g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
  g_array_append_val(at->holdouts, h);
  for (unsigned index = 0; index < count; index++) {
    const char *program = suite_job(at->suite, index)->name;
    if (g_hash_table_contains(h.models, program)) continue;
    progress_update(at->progress, (double)number * count + index, "%s without %s", h.name, program);
    char *path = g_strdup_printf("%s/%u-%u.model", at->folder, number, index);
    g_hash_table_insert(h.models, g_strdup(program), path);
    if (train_without(at->archive, options, program, path, error)) continue;
    g_prefix_error(error, "cannot train on %s without %s: ", search, program);
    return false;
  }
  return true;
}

GArray *holdouts_new(const suite *s, const archive *a, char **searches, char **learners,
                     const char *folder, GError **error) {
  g_auto(GStrv) chosen = *searches ? g_strdupv(searches) : searches_present_new(a);
  unsigned learner_count = *learners ? g_strv_length(learners) : 1;
  g_autoptr(GArray) holdouts = g_array_new(FALSE, FALSE, sizeof(holdout));
  g_array_set_clear_func(holdouts, holdout_clear);
  g_autoptr(progress) shown =
      progress_new("training", (double)g_strv_length(chosen) * learner_count * suite_count(s));
  school at = {s, a, folder, holdouts, shown};
  for (char **search = chosen; *search; search++)
    for (unsigned i = 0; i < learner_count; i++)
      if (!add_holdout(&at, *search, learners[i], error)) return NULL;
  return g_steal_pointer(&holdouts);
}
