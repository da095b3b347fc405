#include "collect/shard_folder.h"

#include "core/archive_merge.h"
#include "core/sealed.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A job's name, folder and input, then its lists. Byte strings, since paths need not be UTF-8. */
#define JOB_TYPE "(ayayayaayaayaayaayaayaay)"
/* Budget, search, seed, the search's and the laboratory's horizon, interval, repeats, functions. */
#define OPTIONS_TYPE "(duuddduu)"
#define STATE_TYPE "(dtb)"

static const sealed_format sweep_format = {"sweep", "JTSWEEP", 1,
                                           "(u" OPTIONS_TYPE "ata" JOB_TYPE ")"};
static const sealed_format state_format = {"shard state", "JTSHARD", 1, STATE_TYPE};
enum { SWEEP_SHARDS, SWEEP_OPTIONS, SWEEP_LIST, SWEEP_JOBS };

static char *sweep_path_new(const shard_folder *f) {
  return g_build_filename(f->path, "sweep", NULL);
}

char *shard_path_new(const shard_folder *f, unsigned shard, const char *kind) {
  return g_strdup_printf("%s/%u.%s", f->path, shard + 1, kind);
}

shard_folder *shard_folder_new(const char *archive_path, GError **error) {
  g_autoptr(shard_folder) f = g_new0(shard_folder, 1);
  f->archive = g_canonicalize_filename(archive_path, NULL);
  f->path = g_strconcat(f->archive, ".shards", NULL);
  g_autofree char *path = sweep_path_new(f);
  if (g_file_test(path, G_FILE_TEST_EXISTS)) {
    if (!(f->sweep = sealed_load(&sweep_format, path, error))) return NULL;
    g_variant_get_child(f->sweep, SWEEP_SHARDS, "u", &f->shards);
    f->shards = MIN(f->shards, MOST_SHARDS);
  }
  return g_steal_pointer(&f);
}

void shard_folder_free(shard_folder *f) {
  if (!f) return;
  g_clear_pointer(&f->sweep, g_variant_unref);
  g_free(f->archive);
  g_free(f->path);
  g_free(f);
}

static GVariant *words_variant(char **words) {
  return g_variant_new_bytestring_array((const char *const *)words, words ? -1 : 0);
}

static GVariant *job_variant(const job *j) {
  g_autofree char *directory = g_canonicalize_filename(j->directory ? j->directory : ".", NULL);
  return g_variant_new(
      "(^ay^ay^ay@aay@aay@aay@aay@aay@aay)", j->name, directory, j->input ? j->input : "",
      words_variant(j->files), words_variant(j->includes), words_variant(j->defines),
      words_variant(j->libraries), words_variant(j->library_paths), words_variant(j->arguments));
}

static job job_from_variant(GVariant *jobs, size_t index) {
  job j = {0};
  g_variant_get_child(jobs, index, "(^ay^ay^ay^aay^aay^aay^aay^aay^aay)", &j.name, &j.directory,
                      &j.input, &j.files, &j.includes, &j.defines, &j.libraries, &j.library_paths,
                      &j.arguments);
  if (!*j.input) g_clear_pointer(&j.input, g_free);
  return j;
}

static GVariant *sweep_variant_new(const suite *programs, const sweep_options *options,
                                   unsigned shards) {
  const session_options *s = &options->session;
  const GArray *list = s->search.list;
  g_auto(GVariantBuilder) jobs;
  g_variant_builder_init(&jobs, G_VARIANT_TYPE("a" JOB_TYPE));
  for (unsigned i = 0; i < suite_count(programs); i++)
    g_variant_builder_add_value(&jobs, job_variant(suite_job(programs, i)));
  return g_variant_ref_sink(
      g_variant_new("(u" OPTIONS_TYPE "@ata" JOB_TYPE ")", shards, options->budget_ms,
                    s->search.kind, s->search.seed, s->search.horizon_ms, s->laboratory.horizon_ms,
                    s->laboratory.interval_ms, s->repeats, s->most_functions,
                    g_variant_new_fixed_array(G_VARIANT_TYPE_UINT64, list ? list->data : NULL,
                                              list ? list->len : 0, sizeof(modifier)),
                    &jobs));
}

void shard_folder_read(const shard_folder *f, suite *programs, sweep_options *options,
                       GArray *list) {
  *options = (sweep_options){.session.search.list = list, .jobs = 1};
  session_options *s = &options->session;
  guint32 kind = 0;
  g_variant_get_child(f->sweep, SWEEP_OPTIONS, OPTIONS_TYPE, &options->budget_ms, &kind,
                      &s->search.seed, &s->search.horizon_ms, &s->laboratory.horizon_ms,
                      &s->laboratory.interval_ms, &s->repeats, &s->most_functions);
  s->search.kind = MIN(kind, SEARCH_COUNT - 1);

  g_autoptr(GVariant) modifiers = g_variant_get_child_value(f->sweep, SWEEP_LIST);
  size_t count = 0;
  const modifier *listed = g_variant_get_fixed_array(modifiers, &count, sizeof *listed);
  g_array_append_vals(list, listed, (unsigned)count);

  g_autoptr(GVariant) jobs = g_variant_get_child_value(f->sweep, SWEEP_JOBS);
  for (size_t i = 0; i < g_variant_n_children(jobs); i++) {
    suite_case c = {.job = job_from_variant(jobs, i)};
    c.label = g_strdup(c.job.name);
    g_array_append_val(programs->cases, c);
  }
}

bool shard_folder_holds(const shard_folder *f, const suite *programs, const sweep_options *options,
                        unsigned shards) {
  g_autoptr(GVariant) sweep = sweep_variant_new(programs, options, shards);
  return f->sweep && g_variant_equal(f->sweep, sweep);
}

static void remove_shard_file(const shard_folder *f, unsigned shard, const char *kind) {
  g_autofree char *path = shard_path_new(f, shard, kind);
  unlink(path);
}

bool shard_folder_write(shard_folder *f, const suite *programs, const sweep_options *options,
                        unsigned shards, GError **error) {
  if (mkdir(f->path, 0777) != 0 && errno != EEXIST)
    return fail(error, "%s: %s", f->path, g_strerror(errno));
  for (unsigned shard = 0; shard < shards; shard++) {
    remove_shard_file(f, shard, "state");
    remove_shard_file(f, shard, "log");
  }
  g_clear_pointer(&f->sweep, g_variant_unref);
  f->sweep = sweep_variant_new(programs, options, shards);
  f->shards = shards;
  g_autofree char *path = sweep_path_new(f);
  return sealed_save(&sweep_format, f->sweep, path, error);
}

bool shard_folder_merge(const shard_folder *f, archive_writer *writer, GError **error) {
  g_autoptr(GStrvBuilder) found = g_strv_builder_new();
  for (unsigned shard = 0; shard < f->shards; shard++) {
    g_autofree char *path = shard_path_new(f, shard, "archive");
    struct stat status;
    bool missing = stat(path, &status) != 0;
    if (missing && errno != ENOENT) return fail(error, "%s: %s", path, g_strerror(errno));
    if (!missing && status.st_size) g_strv_builder_add(found, path);
  }
  g_auto(GStrv) paths = g_strv_builder_end(found);
  g_autoptr(archive) done = archive_load((const char *const *)paths, error);
  if (!done) return false;
  archive_merge(archive_writer_contents(writer), done);
  return archive_writer_commit(writer, error);
}

/* The lanes, and the half-written states of killed shards. */
static void remove_scraps(const shard_folder *f) {
  g_autoptr(GDir) entries = g_dir_open(f->path, 0, NULL);
  for (const char *name; entries && (name = g_dir_read_name(entries));) {
    g_autofree char *path = g_build_filename(f->path, name, NULL);
    if (g_str_has_suffix(name, ".lane") || strstr(name, ".state.")) unlink(path);
  }
}

bool shard_folder_close(shard_folder *f, archive_writer *writer, GError **error) {
  if (!f->shards) return true;
  for (unsigned shard = 0; shard < f->shards; shard++) {
    g_autofree char *path = shard_path_new(f, shard, "archive");
    if (archive_is_locked(path))
      return fail(error, "%s: shard %u is still running; wait for it, or stop it", f->path,
                  shard + 1);
  }
  if (!shard_folder_merge(f, writer, error)) return false;
  g_autofree char *path = sweep_path_new(f);
  if (unlink(path) != 0) return fail(error, "%s: %s", path, g_strerror(errno));
  for (unsigned shard = 0; shard < f->shards; shard++) {
    if (shard_state_read(f, shard).finished) remove_shard_file(f, shard, "log");
    remove_shard_file(f, shard, "archive");
    remove_shard_file(f, shard, "state");
  }
  remove_scraps(f);
  rmdir(f->path);
  f->shards = 0;
  g_clear_pointer(&f->sweep, g_variant_unref);
  return true;
}

shard_state shard_state_read(const shard_folder *f, unsigned shard) {
  shard_state state = {0};
  g_autofree char *path = shard_path_new(f, shard, "state");
  g_autoptr(GVariant) value = sealed_load(&state_format, path, NULL);
  if (value) g_variant_get(value, STATE_TYPE, &state.spent_ms, &state.experiments, &state.finished);
  return state;
}

bool shard_state_write(const shard_folder *f, unsigned shard, shard_state state, GError **error) {
  g_autofree char *path = shard_path_new(f, shard, "state");
  return sealed_save(&state_format,
                     g_variant_new(STATE_TYPE, state.spent_ms, state.experiments, state.finished),
                     path, error);
}
