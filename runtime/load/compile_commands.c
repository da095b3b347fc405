#include "runtime/load/compile_commands.h"

#include "core/file.h"

#include <jansson.h>
#include <string.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

void compile_commands_add_flags(char **words, GStrvBuilder *flags) {
  static const char *const with_value[] = {
      "-I", "-D", "-U", "-x", "-include", "-imacros", "-isystem", "-iquote", "-idirafter", NULL};
  // clang-format off
  static const char *const prefixes[] = {
      "-I", "-D", "-U", "-isystem", "-iquote", "-nostdinc", "--sysroot=", "-stdlib=",
      "-std=", "-ansi", "-pthread", "-fopenmp", "-fms-extensions", "-fgnu89-inline", "-fchar8_t",
      "-march=", "-mavx", "-msse", "-mssse", "-mfma", "-mbmi", "-maes", "-mpclmul", "-mpopcnt",
      "-mlzcnt", "-mf16c", "-msha", "-mcx16",
      "-fwrapv", "-ftrapv", "-fno-strict-", "-fcommon", "-fsigned-char", "-funsigned-char",
      "-fshort-", "-fpack-struct", "-fno-delete-null-pointer-checks",
      "-ffast-math", "-ffp-contract=", "-frounding-math", "-fno-math-errno", "-fno-builtin",
      "-ffreestanding", "-fexceptions", "-fno-exceptions", "-fno-rtti"};
  // clang-format on
  for (char **word = words; *word; word++) {
    if (g_strv_contains(with_value, *word) && word[1]) {
      g_strv_builder_add_many(flags, word[0], word[1], NULL);
      word++;
      continue;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++)
      if (g_str_has_prefix(*word, prefixes[i])) {
        g_strv_builder_add(flags, *word);
        break;
      }
  }
}

static char **command_words_new(json_t *entry) {
  char **words = NULL;
  const char *command = json_string_value(json_object_get(entry, "command"));
  json_t *arguments = json_object_get(entry, "arguments");
  if (!json_is_array(arguments))
    return command && g_shell_parse_argv(command, NULL, &words, NULL) ? words : NULL;
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  for (size_t i = 0; i < json_array_size(arguments); i++) {
    const char *word = json_string_value(json_array_get(arguments, i));
    if (!word) return NULL;
    g_strv_builder_add(builder, word);
  }
  return g_strv_builder_end(builder);
}

static input *input_of(json_t *entry, const char *base, char **extra_flags) {
  const char *directory = json_string_value(json_object_get(entry, "directory"));
  const char *file = json_string_value(json_object_get(entry, "file"));
  g_auto(GStrv) words = command_words_new(entry);
  if (!directory || !file || !words) return NULL;
  g_autoptr(GStrvBuilder) flags = g_strv_builder_new();
  compile_commands_add_flags(words, flags);
  g_strv_builder_addv(flags, (const char **)extra_flags);
  input *source = g_new0(input, 1);
  source->directory = g_canonicalize_filename(directory, base);
  source->path = g_canonicalize_filename(file, source->directory);
  source->flags = g_strv_builder_end(flags);
  return source;
}

bool compile_commands_read(const char *path, char **extra_flags, GPtrArray *inputs,
                           GError **error) {
  g_autoptr(GBytes) bytes = file_read(path, error);
  if (!bytes) return false;
  const char *text = g_bytes_get_data(bytes, NULL);
  if (g_str_has_prefix(text, "\xef\xbb\xbf")) text += strlen("\xef\xbb\xbf");
  json_error_t problem;
  g_autoptr(json_t) entries = json_loads(text, 0, &problem);
  if (!entries) return fail(error, "%s:%d: %s", path, problem.line, problem.text);
  g_autofree char *absolute = g_canonicalize_filename(path, NULL);
  g_autofree char *base = g_path_get_dirname(absolute);
  g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
  for (size_t i = 0; i < json_array_size(entries); i++) {
    input *source = input_of(json_array_get(entries, i), base, extra_flags);
    if (!source)
      return fail(error, "%s: entry %zu needs a directory, a file and a command", path, i + 1);
    if (!frontend_handles(source->path) || g_hash_table_contains(seen, source->path)) {
      input_free(source);
      continue;
    }
    g_hash_table_add(seen, source->path);
    g_ptr_array_add(inputs, source);
  }
  return g_hash_table_size(seen) || fail(error, "%s: lists no C or C++ file", path);
}
