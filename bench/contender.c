#include "bench/contender.h"

#include <string.h>

static void contender_clear(void *pointer) {
  contender *who = pointer;
  g_free(who->name);
  g_free(who->plan);
  g_free(who->model);
  g_strfreev(who->options);
}

GArray *contenders_new(void) {
  GArray *contenders = g_array_new(FALSE, FALSE, sizeof(contender));
  g_array_set_clear_func(contenders, contender_clear);
  return contenders;
}

contender *contenders_add(GArray *contenders, const char *name, runner r, const char *plan,
                          const char *model) {
  contender who = {.name = g_utf8_make_valid(name, -1),
                   .runner = r,
                   .plan = g_strdup(plan),
                   .model = model ? g_canonicalize_filename(model, NULL) : NULL};
  g_array_append_val(contenders, who);
  return &g_array_index(contenders, contender, contenders->len - 1);
}

#define PEER_AS_NAME(id, name) name,
#define PEER_AS_TEXT(id, name) " " name

bool contenders_add_peer(GArray *contenders, const char *name, GError **error) {
  static const char *const names[] = {PEERS(PEER_AS_NAME)};
  for (runner r = 0; runner_is_peer(r); r++)
    if (strcmp(name, names[r]) == 0) return contenders_add(contenders, name, r, NULL, NULL);
  return fail(error, "unknown peer '%s'; the peers are" PEERS(PEER_AS_TEXT), name);
}

bool contenders_set_reference(GArray *contenders, const char *name, GError **error) {
  contender *all = &g_array_index(contenders, contender, 0);
  for (unsigned i = 0; i < contenders->len; i++) {
    if (strcmp(all[i].name, name) != 0) continue;
    contender reference = all[i];
    memmove(all + 1, all, i * sizeof *all);
    all[0] = reference;
    return true;
  }
  return fail(error, "cannot compare against '%s', which does not take part", name);
}

static bool is_ir(const char *file) {
  return g_str_has_suffix(file, ".ll") || g_str_has_suffix(file, ".bc");
}

static bool is_c(const char *file) { return g_str_has_suffix(file, ".c"); }

static bool is_cxx(const char *file) {
  return g_str_has_suffix(file, ".cpp") || g_str_has_suffix(file, ".cc") ||
         g_str_has_suffix(file, ".cxx");
}

static unsigned count_files(const job *j, bool (*is_kind)(const char *file)) {
  unsigned count = 0;
  for (char **file = j->files; *file; file++) count += is_kind(*file);
  return count;
}

bool contender_accepts(const contender *who, const suite_case *c) {
  const job *j = &c->job;
  unsigned all = g_strv_length(j->files), sources = count_files(j, is_c) + count_files(j, is_cxx);
  if (!runner_is_peer(who->runner) || (who->runner == RUNNER_NATIVE && c->native)) return true;
  if (who->runner == RUNNER_TCC) return count_files(j, is_c) == all;
  if (who->runner == RUNNER_CLANG_O2) return sources == all;
  return sources + count_files(j, is_ir) == all;
}

static GPtrArray *commands_new(void) {
  return g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
}

/* Adds each value, after `option` where that is not NULL. */
static void add_each(GStrvBuilder *argv, const char *option, char **values) {
  for (; values && *values; values++) {
    if (option) g_strv_builder_add(argv, option);
    g_strv_builder_add(argv, *values);
  }
}

static void add_preprocessor_options(GStrvBuilder *argv, const job *j) {
  add_each(argv, "-I", j->includes);
  add_each(argv, "-D", j->defines);
}

static void add_library_options(GStrvBuilder *argv, const job *j) {
  add_each(argv, "-L", j->library_paths);
  add_each(argv, "-l", j->libraries);
}

/* Ends a command with the program's own arguments. The builder is then empty again. */
static void end_with_arguments(GPtrArray *commands, GStrvBuilder *argv, const job *j) {
  add_each(argv, NULL, j->arguments);
  g_ptr_array_add(commands, g_strv_builder_end(argv));
}

/* `argv` holds `jitune run` and its options so far. */
static GPtrArray *jitune_commands_new(GStrvBuilder *argv, const job *j) {
  GPtrArray *commands = commands_new();
  add_preprocessor_options(argv, j);
  add_library_options(argv, j);
  add_each(argv, NULL, j->files);
  g_strv_builder_add(argv, "--");
  end_with_arguments(commands, argv, j);
  return commands;
}

GPtrArray *recording_commands_new(const job *j, const char *jitune, const char *option,
                                  const char *path) {
  g_autoptr(GStrvBuilder) argv = g_strv_builder_new();
  g_strv_builder_add_many(argv, jitune, "run", "--no-cache", option, path, NULL);
  return jitune_commands_new(argv, j);
}

static GPtrArray *clang_commands_new(const job *j, const char *level, const char *executable) {
  GPtrArray *commands = commands_new();
  g_autoptr(GStrvBuilder) argv = g_strv_builder_new();
  g_strv_builder_add_many(argv, "clang-22", level, "-march=native", "-w", "-o", executable, NULL);
  add_preprocessor_options(argv, j);
  add_each(argv, NULL, j->files);
  add_library_options(argv, j);
  for (char **path = j->library_paths; path && *path; path++)
    g_strv_builder_add_many(argv, "-Xlinker", "-rpath", "-Xlinker", *path, NULL);
  g_strv_builder_add_many(argv, "-Wl,--as-needed", "-lstdc++", "-lm", NULL);
  g_ptr_array_add(commands, g_strv_builder_end(argv));
  return commands;
}

GPtrArray *native_build_commands_new(const job *j, const run_paths *paths) {
  return clang_commands_new(j, "-O2", paths->native);
}

GPtrArray *bitcode_commands_new(const job *j, const char *folder, char **bitcode) {
  GPtrArray *commands = commands_new();
  g_autoptr(GStrvBuilder) argv = g_strv_builder_new();
  g_auto(GStrv) parts = g_strdupv(j->files);
  for (unsigned i = 0; parts[i]; i++) {
    if (is_ir(parts[i])) continue;
    g_free(parts[i]);
    parts[i] = g_strdup_printf("%s/part-%u.bc", folder, i);
    g_strv_builder_add_many(argv, "clang-22", "-O2", "-march=native", "-w", "-Xclang",
                            "-disable-llvm-passes", "-emit-llvm", "-c", j->files[i], "-o", parts[i],
                            NULL);
    add_preprocessor_options(argv, j);
    g_ptr_array_add(commands, g_strv_builder_end(argv));
  }
  *bitcode = parts[1] ? g_build_filename(folder, "linked.bc", NULL) : g_strdup(parts[0]);
  if (parts[1]) {
    g_strv_builder_add_many(argv, "llvm-link-22", "-o", *bitcode, NULL);
    add_each(argv, NULL, parts);
    g_ptr_array_add(commands, g_strv_builder_end(argv));
  }
  return commands;
}

/* lli has no -l. The parts of the C library are in its process already. */
static void add_lli_libraries(GStrvBuilder *argv, const job *j) {
  static const char *const loaded[] = {"c", "m", "dl", "rt", "pthread", "stdc++", NULL};
  for (char **library = j->libraries; library && *library; library++) {
    if (g_strv_contains(loaded, *library)) continue;
    g_autofree char *file = g_strdup_printf("lib%s.so", *library);
    for (char **folder = j->library_paths; folder && *folder; folder++) {
      g_autofree char *relative = g_build_filename(*folder, file, NULL);
      g_autofree char *path = g_canonicalize_filename(relative, j->directory);
      if (!g_file_test(path, G_FILE_TEST_EXISTS)) continue;
      g_free(file);
      file = g_steal_pointer(&path);
      break;
    }
    g_strv_builder_add_many(argv, "-dlopen", file, NULL);
  }
}

static GPtrArray *lli_commands_new(runner r, const job *j, const char *folder) {
  g_autofree char *bitcode = NULL;
  g_autofree char *optimised = g_build_filename(folder, "optimised.bc", NULL);
  GPtrArray *commands = bitcode_commands_new(j, folder, &bitcode);
  g_autoptr(GStrvBuilder) argv = g_strv_builder_new();
  if (r == RUNNER_O2_LLI) { /* lli's own -O2 runs no passes on the IR */
    g_strv_builder_add_many(argv, "opt-22", "-O2", bitcode, "-o", optimised, NULL);
    g_ptr_array_add(commands, g_strv_builder_end(argv));
  }
  g_strv_builder_add(argv, "lli-22");
  if (r == RUNNER_LLI_LAZY) g_strv_builder_add(argv, "-jit-kind=orc-lazy");
  add_lli_libraries(argv, j);
  g_strv_builder_add(argv, r == RUNNER_O2_LLI ? optimised : bitcode);
  end_with_arguments(commands, argv, j);
  return commands;
}

/* tcc takes the words after the file that follows -run as the program's. */
static void add_tcc(GStrvBuilder *argv, const job *j) {
  g_strv_builder_add_many(argv, "tcc", "-w", "-lm", NULL);
  add_preprocessor_options(argv, j);
  add_library_options(argv, j);
  add_each(argv, NULL, j->files + 1);
  g_strv_builder_add_many(argv, "-run", j->files[0], NULL);
}

static GPtrArray *peer_commands_new(runner r, const job *j, const run_paths *paths) {
  if (r == RUNNER_O2_LLI || r == RUNNER_LLI || r == RUNNER_LLI_LAZY)
    return lli_commands_new(r, j, paths->folder);
  g_autofree char *built = g_build_filename(paths->folder, "program", NULL);
  bool builds = r == RUNNER_CLANG_O0 || r == RUNNER_CLANG_O2;
  GPtrArray *commands =
      builds ? clang_commands_new(j, r == RUNNER_CLANG_O0 ? "-O0" : "-O2", built) : commands_new();
  g_autoptr(GStrvBuilder) argv = g_strv_builder_new();
  if (r == RUNNER_TCC)
    add_tcc(argv, j);
  else
    g_strv_builder_add(argv, builds ? built : paths->native);
  end_with_arguments(commands, argv, j);
  return commands;
}

static void add_code_limit(GStrvBuilder *argv, const contender *who, const run_paths *paths) {
  g_autofree char *limit =
      g_strdup_printf("%.0f", MAX(1, who->code_share * (double)paths->needed_code_bytes));
  g_strv_builder_add_many(argv, "--code-limit", limit, "--evict", eviction_name(who->eviction),
                          NULL);
  if (eviction_needs_trace(who->eviction))
    g_strv_builder_add_many(argv, "--trace", paths->trace, NULL);
}

GPtrArray *contender_commands_new(const contender *who, const job *j, const run_paths *paths) {
  if (runner_is_peer(who->runner)) return peer_commands_new(who->runner, j, paths);
  const char *model = who->models ? g_hash_table_lookup(who->models, j->name) : who->model;
  g_autoptr(GStrvBuilder) argv = g_strv_builder_new();
  g_strv_builder_add_many(argv, paths->jitune, "run", NULL);
  if (who->plan) g_strv_builder_add_many(argv, "--plan", who->plan, NULL);
  if (model) g_strv_builder_add_many(argv, "--model", model, NULL);
  if (who->runner == RUNNER_JITUNE_PROFILED)
    g_strv_builder_add_many(argv, "--no-cache", "--profile", paths->profile, NULL);
  if (runner_has_stats(who->runner)) g_strv_builder_add_many(argv, "--stats", paths->stats, NULL);
  if (who->code_share > 0) add_code_limit(argv, who, paths);
  add_each(argv, NULL, who->options);
  return jitune_commands_new(argv, j);
}
