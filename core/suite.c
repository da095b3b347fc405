#include "core/suite.h"

#include "core/file.h"

#include <errno.h>
#include <glob.h>
#include <string.h>
#include <unistd.h>

enum { SHA256_DIGITS = 64 };

static void case_clear(void *pointer) {
  suite_case *c = pointer;
  job_clear(&c->job);
  g_free(c->label);
  g_free(c->sha256);
  g_free(c->native);
  *c = (suite_case){0};
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(suite_case, case_clear)

suite *suite_new(void) {
  suite *s = g_new(suite, 1);
  s->cases = g_array_new(FALSE, FALSE, sizeof(suite_case));
  g_array_set_clear_func(s->cases, case_clear);
  return s;
}

void suite_free(suite *s) {
  if (!s) return;
  g_array_unref(s->cases);
  g_free(s);
}

static bool check_readable(const job *j, const char *file, GError **error) {
  g_autofree char *path = g_canonicalize_filename(file, j->directory);
  return access(path, R_OK) == 0 || fail(error, "%s: %s", file, g_strerror(errno));
}

static bool take_case(suite *s, suite_case *c, GError **error) {
  for (char **file = c->job.files; *file; file++) {
    if (strcmp(*file, "-") == 0)
      return fail(error, "standard input cannot be run repeatedly: save the program to a file");
    if (!check_readable(&c->job, *file, error)) return false;
  }
  if (c->job.input && !check_readable(&c->job, c->job.input, error)) return false;
  if (c->sha256 && (strlen(c->sha256) != SHA256_DIGITS ||
                    strspn(c->sha256, "0123456789abcdef") != SHA256_DIGITS))
    return fail(error, "'%s' is not a SHA-256 checksum", c->sha256);
  for (unsigned i = 0; i < suite_count(s); i++)
    if (strcmp(suite_case_at(s, i)->label, c->label) == 0)
      return fail(error, "'%s' is listed twice", c->label);
  g_array_append_vals(s->cases, c, 1);
  *c = (suite_case){0};
  return true;
}

bool suite_take_job(suite *s, job *j, GError **error) {
  g_auto(suite_case) c = {.job = *j, .label = g_strdup(j->name)};
  *j = (job){0};
  return take_case(s, &c, error);
}

/* Accents have two spellings in Unicode; names use the composed one. */
static char *name_new(const char *text) {
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  return g_utf8_normalize(g_strstrip(valid), -1, G_NORMALIZE_NFC);
}

/* "NAME" or "NAME:INPUT", from any spelling of it. */
static char *label_new(const char *text) {
  g_auto(GStrv) parts = g_strsplit(text, ":", 2);
  g_autofree char *program = name_new(parts[0] ? parts[0] : "");
  g_autofree char *input = parts[0] && parts[1] ? name_new(parts[1]) : NULL;
  return g_strjoin(":", program, input, NULL);
}

/* A UTF-8 file's text, without byte-order marks, and with plain spaces for no-break ones. */
static char *text_new(const char *path, GError **error) {
  g_autoptr(GBytes) bytes = file_read(path, error);
  if (!bytes) return NULL;
  size_t size = 0;
  const char *text = g_bytes_get_data(bytes, &size);
  if (!g_utf8_validate_len(text, size, NULL)) {
    error_set(error, "%s: not UTF-8 text", path);
    return NULL;
  }
  GString *plain = g_string_new(text);
  g_string_replace(plain, "\uFEFF", "", 0);
  g_string_replace(plain, "\u00A0", " ", 0);
  return g_string_free(plain, FALSE);
}

/* The paths below an absolute folder that match a shell pattern, sorted; maybe none. */
static char **matches_new(const char *folder, const char *pattern) {
  g_autoptr(GString) literal = g_string_new(NULL);
  for (; *folder; folder++)
    g_string_append_printf(literal, "%s%c", strchr("*?[\\", *folder) ? "\\" : "", *folder);
  g_autofree char *whole = g_canonicalize_filename(pattern, literal->str);
  glob_t found = {0};
  char **paths = glob(whole, 0, NULL, &found) == 0 ? g_strdupv(found.gl_pathv) : g_new0(char *, 1);
  globfree(&found);
  return paths;
}

/* One section of a suite file, which takes the keys that it lacks from its program's. */
typedef struct {
  GKeyFile *file;
  const char *group, *program_group; /* the latter may be NULL */
} section;

/* NULL where the key is absent or empty. */
static char *value_new(const section *from, const char *key) {
  char *value = g_key_file_get_value(from->file, from->group, key, NULL);
  if (!value && from->program_group)
    value = g_key_file_get_value(from->file, from->program_group, key, NULL);
  if (value && !*g_strstrip(value)) g_clear_pointer(&value, g_free);
  return value;
}

static bool read_words(const section *from, const char *key, char ***words, GError **error) {
  g_autofree char *value = value_new(from, key);
  return !value || g_shell_parse_argv(value, NULL, words, NULL) ||
         fail(error, "%s: cannot split '%s' into words: check its quotes", key, value);
}

static bool read_word(const section *from, const char *key, char **word, GError **error) {
  g_auto(GStrv) words = NULL;
  if (!read_words(from, key, &words, error)) return false;
  if (words && words[1]) return fail(error, "%s takes one word: quote a path with spaces", key);
  *word = words ? g_strdup(words[0]) : NULL;
  return true;
}

static void expand_patterns(job *j) {
  g_autoptr(GStrvBuilder) files = g_strv_builder_new();
  for (char **file = j->files; *file; file++) {
    g_auto(GStrv) matches = strpbrk(*file, "*?") ? matches_new(j->directory, *file) : NULL;
    if (matches && *matches)
      g_strv_builder_addv(files, (const char **)matches);
    else
      g_strv_builder_add(files, *file);
  }
  g_strfreev(j->files);
  j->files = g_strv_builder_end(files);
}

static bool check_keys(GKeyFile *file, const char *group, GError **error) {
  static const char *const known[] = {"files",     "arguments",     "input",     "includes",
                                      "defines",   "library-paths", "libraries", "sha256",
                                      "directory", "native",        NULL};
  g_auto(GStrv) keys = g_key_file_get_keys(file, group, NULL, NULL);
  for (char **key = keys; *key; key++) {
    if (g_strv_contains(known, *key)) continue;
    g_autofree char *list = g_strjoinv(", ", (char **)known);
    return fail(error, "unknown key '%s'; the keys are %s", *key, list);
  }
  return true;
}

static bool add_section(suite *s, const section *from, const char *folder, GError **error) {
  g_auto(suite_case) c = {.label = label_new(from->group)};
  g_autofree char *directory = NULL;
  g_autofree char *native = NULL;
  g_autofree char *sha256 = NULL;
  job *j = &c.job;
  j->name = g_strndup(c.label, strcspn(c.label, ":"));
  if (!read_words(from, "files", &j->files, error) ||
      !read_words(from, "arguments", &j->arguments, error) ||
      !read_words(from, "includes", &j->includes, error) ||
      !read_words(from, "defines", &j->defines, error) ||
      !read_words(from, "libraries", &j->libraries, error) ||
      !read_words(from, "library-paths", &j->library_paths, error) ||
      !read_word(from, "input", &j->input, error) || !read_word(from, "sha256", &sha256, error) ||
      !read_word(from, "directory", &directory, error) ||
      !read_word(from, "native", &native, error))
    return false;
  if (!*j->name) return fail(error, "the program has no name");
  if (!j->files) return fail(error, "no program given: add a line such as 'files = main.c'");
  j->directory = g_canonicalize_filename(directory ? directory : ".", folder);
  if (!g_file_test(j->directory, G_FILE_TEST_IS_DIR))
    return fail(error, "%s: no such folder", j->directory);
  c.native = native ? g_canonicalize_filename(native, j->directory) : NULL;
  c.sha256 = sha256 ? g_ascii_strdown(sha256, -1) : NULL;
  expand_patterns(j);
  return take_case(s, &c, error);
}

static bool add_sections(suite *s, GKeyFile *file, const char *folder, GError **error) {
  g_auto(GStrv) groups = g_key_file_get_groups(file, NULL);
  g_autoptr(GHashTable) by_label = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GHashTable) with_inputs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  if (!*groups) return fail(error, "no programs: start each with a line such as [NAME]");
  for (char **group = groups; *group; group++) {
    char *label = label_new(*group);
    if (strchr(label, ':')) g_hash_table_add(with_inputs, g_strndup(label, strcspn(label, ":")));
    g_hash_table_insert(by_label, label, *group);
  }
  for (char **group = groups; *group; group++) {
    g_autofree char *label = label_new(*group);
    g_autofree char *program = g_strndup(label, strcspn(label, ":"));
    section from = {file, *group, g_hash_table_lookup(by_label, program)};
    bool only_defaults = g_hash_table_contains(with_inputs, label);
    if (check_keys(file, *group, error) && (only_defaults || add_section(s, &from, folder, error)))
      continue;
    g_prefix_error(error, "[%s]: ", label);
    return false;
  }
  return true;
}

bool suite_add_file(suite *s, const char *path, GError **error) {
  g_autofree char *text = text_new(path, error);
  if (!text) return false;
  g_autofree char *absolute = g_canonicalize_filename(path, NULL);
  g_autofree char *folder = g_path_get_dirname(absolute);
  g_autoptr(GKeyFile) file = g_key_file_new();
  g_strdelimit(text, "\r", '\n');
  if (g_key_file_load_from_data(file, text, strlen(text), G_KEY_FILE_NONE, error) &&
      add_sections(s, file, folder, error))
    return true;
  g_prefix_error(error, "%s: ", path);
  return false;
}

static char **lines_new(const char *folder, const char *size, const char *suffix, GError **error) {
  g_autofree char *path = g_strconcat(folder, "/", size, suffix, NULL);
  g_autofree char *text = text_new(path, error);
  return text ? g_strsplit(g_strchomp(text), "\n", -1) : NULL;
}

static bool add_workload(suite *s, const char *folder, const char *size, GError **error) {
  g_autofree char *name = g_path_get_basename(folder);
  g_auto(suite_case) c = {.label = name_new(name), .native = g_strconcat(folder, "/native", NULL)};
  c.job = (job){.name = g_strdup(c.label),
                .directory = g_strdup(folder),
                .files = g_strdupv((char *[]){"program.bc", NULL}),
                .arguments = lines_new(folder, size, ".args", error)};
  g_auto(GStrv) sums = c.job.arguments ? lines_new(folder, size, ".sha256", error) : NULL;
  if (!sums) return false;
  c.sha256 = g_strdup(sums[0]);
  if (take_case(s, &c, error)) return true;
  g_prefix_error(error, "%s: ", folder);
  return false;
}

bool suite_add_workloads(suite *s, const char *folder, const char *size, GError **error) {
  if (!g_strv_contains((const char *[]){"small", "medium", "large", NULL}, size))
    return fail(error, "unknown size '%s': use small, medium or large", size);
  g_autofree char *absolute = g_canonicalize_filename(folder, NULL);
  g_auto(GStrv) marks = matches_new(absolute, "*/ready");
  if (!*marks)
    return fail(error, "%s: no workloads here; bench/workloads/prepare makes them", folder);
  for (char **mark = marks; *mark; mark++) {
    g_autofree char *workload = g_path_get_dirname(*mark);
    if (!add_workload(s, workload, size, error)) return false;
  }
  return true;
}

bool suite_keep(suite *s, const char *const *names, GError **error) {
  g_autofree bool *kept = g_new0(bool, suite_count(s));
  for (; *names; names++) {
    g_autofree char *wanted = label_new(*names);
    bool found = false;
    for (unsigned i = 0; i < suite_count(s); i++) {
      const suite_case *c = suite_case_at(s, i);
      if (strcmp(c->label, wanted) == 0 || strcmp(c->job.name, wanted) == 0) found = kept[i] = true;
    }
    if (!found) return fail(error, "no program is named '%s'", *names);
  }
  for (unsigned i = suite_count(s); i-- > 0;)
    if (!kept[i]) g_array_remove_index(s->cases, i);
  return true;
}
