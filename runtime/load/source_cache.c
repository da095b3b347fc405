#include "runtime/load/source_cache.h"

#include "core/file.h"
#include "runtime/cache.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The files read, the fingerprint of their state, and the bitcode. */
static const sealed_format format = {"cache entry", "JTSRC", 1, "(aaytay)"};

/* File times lag the clock by up to a kernel tick. */
enum { SETTLED_US = 10000 };

static char *resolve_new(const input *source, const char *path) {
  g_autofree char *base =
      g_canonicalize_filename(source->directory ? source->directory : ".", NULL);
  return g_path_is_absolute(path) ? g_strdup(path) : g_build_filename(base, path, NULL);
}

static cache_key key_of(const input *source, char **command) {
  static const char *const variables[] = {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH",
                                          "CCC_OVERRIDE_OPTIONS"};
  cache_key key = cache_key_start();
  g_autofree char *directory = resolve_new(source, ".");
  cache_key_add_text(&key, directory);
  for (char **word = command; *word; word++) cache_key_add_text(&key, *word);
  for (size_t i = 0; i < G_N_ELEMENTS(variables); i++)
    cache_key_add_text(&key, g_getenv(variables[i]));
  struct stat clang = {0};
  stat(command[0], &clang);
  cache_key_add(&key, &clang.st_mtim, sizeof clang.st_mtim);
  return key;
}

/* The user's folders that clang searches before the system's. */
static GPtrArray *searched_folders_new(const input *source) {
  GPtrArray *folders = g_ptr_array_new_with_free_func(g_free);
  g_autofree char *own = g_path_get_dirname(source->path);
  g_ptr_array_add(folders, resolve_new(source, own));
  for (char **flag = source->flags; *flag; flag++) {
    bool separate =
        strcmp(*flag, "-I") == 0 || strcmp(*flag, "-isystem") == 0 || strcmp(*flag, "-iquote") == 0;
    if (separate && flag[1])
      g_ptr_array_add(folders, resolve_new(source, flag[1]));
    else if (g_str_has_prefix(*flag, "-I"))
      g_ptr_array_add(folders, resolve_new(source, *flag + 2));
  }
  return folders;
}

/* Notes which of the names that could have led to `path` exist in each searched folder. */
static void add_rivals(cache_key *key, const char *path, const GPtrArray *folders) {
  for (const char *name = path; (name = strchr(name + 1, '/'));)
    for (unsigned i = 0; i < folders->len; i++) {
      g_autofree char *rival = g_strconcat(folders->pdata[i], name, NULL);
      if (access(rival, F_OK) == 0) cache_key_add_text(key, rival);
    }
}

/* 0 where the result depends on more than the files. */
static uint64_t fingerprint(const input *source, const char *const *files) {
  static const char *const unstable[] = {"__DATE__", "__TIME__", "__TIMESTAMP__"};
  g_autoptr(GPtrArray) folders = searched_folders_new(source);
  cache_key key = {{0, 0}};
  for (; *files; files++) {
    g_autofree char *path = resolve_new(source, *files);
    g_autoptr(GBytes) bytes = file_read(path, NULL);
    if (!bytes) return 0;
    size_t size = 0;
    const char *text = g_bytes_get_data(bytes, &size);
    for (size_t i = 0; i < G_N_ELEMENTS(unstable); i++)
      if (strstr(text, unstable[i])) return 0;
    /* clang does not list a header that was asked for in vain; the system's are taken to stay. */
    if (!g_str_has_prefix(path, "/usr/") && strstr(text, "__has_include")) return 0;
    cache_key_add(&key, text, size);
    add_rivals(&key, path, folders);
  }
  return key.hash.low64;
}

GBytes *source_cache_load(const char *folder, const input *source, char **command) {
  cache_key key = key_of(source, command);
  g_autoptr(GVariant) entry = cache_load(folder, &format, &key);
  if (!entry) return NULL;
  g_autofree const char **files = NULL;
  g_autoptr(GVariant) bitcode = NULL;
  uint64_t expected = 0;
  g_variant_get(entry, "(^a&ayt@ay)", &files, &expected, &bitcode);
  if (!expected || fingerprint(source, files) != expected) return NULL;
  return g_variant_get_data_as_bytes(bitcode);
}

static bool changed_since(const input *source, char **files, gint64 time_us) {
  for (; *files; files++) {
    g_autofree char *path = resolve_new(source, *files);
    struct stat status;
    if (stat(path, &status) != 0 ||
        status.st_ctim.tv_sec * G_USEC_PER_SEC + status.st_ctim.tv_nsec / 1000 >= time_us)
      return true;
  }
  return false;
}

void source_cache_store(const char *folder, const input *source, char **command, const char *rule,
                        gint64 started_us) {
  /* Make's escapes are the shell's, but it takes quotes literally; such a name fails to open. */
  g_auto(GStrv) words = NULL;
  if (!g_shell_parse_argv(rule, NULL, &words, NULL) || !words[1]) return;
  g_autoptr(GStrvBuilder) kept = g_strv_builder_new();
  for (char **word = words + 1; *word; word++)
    if (**word) g_strv_builder_add(kept, *word);
  g_auto(GStrv) files = g_strv_builder_end(kept);
  uint64_t print = fingerprint(source, (const char *const *)files);
  if (!print || changed_since(source, files, started_us - SETTLED_US)) return;
  cache_key key = key_of(source, command);
  GVariant *bitcode = g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, source->ir, TRUE);
  cache_store(folder, &format, &key, g_variant_new("(^aayt@ay)", files, print, bitcode));
}
