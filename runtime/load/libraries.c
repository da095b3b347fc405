#include "runtime/load/libraries.h"

#include "runtime/guest/support.h"

#include <dlfcn.h>
#include <glob.h>
#include <string.h>

/* Lazily, because a library may call functions that the program defines. */
static bool load(const char *path) { return dlopen(path, RTLD_LAZY | RTLD_GLOBAL); }

static bool take_archive(const char *path, GPtrArray *objects) {
  if (!g_str_has_suffix(path, ".a") || !g_file_test(path, G_FILE_TEST_IS_REGULAR)) return false;
  g_ptr_array_add(objects, g_canonicalize_filename(path, NULL));
  return true;
}

/* libNAME.so is often a linker script or missing, so libNAME.so.N counts too. As to a linker,
 * ":NAME" is a file's whole name. */
static bool load_from(const char *folder, const char *name, GPtrArray *objects, char **problem) {
  g_autofree char *plain = *name == ':' ? g_build_filename(folder, name + 1, NULL)
                                        : g_strdup_printf("%s/lib%s.so", folder, name);
  if (take_archive(plain, objects)) return true;
  if (g_file_test(plain, G_FILE_TEST_EXISTS)) {
    if (load(plain)) return true;
    if (!*problem) *problem = g_strdup(dlerror());
  }
  g_autofree char *pattern = g_strconcat(plain, ".[0-9]*", NULL);
  glob_t found = {0};
  bool loaded = glob(pattern, 0, NULL, &found) == 0 && load(found.gl_pathv[found.gl_pathc - 1]);
  if (!loaded && found.gl_pathc && !*problem) *problem = g_strdup(dlerror());
  globfree(&found);
  g_autofree char *archive = g_strdup_printf("%s/lib%s.a", folder, name);
  return loaded || (!*problem && take_archive(archive, objects));
}

static bool load_named(const char *name, char **folders, GPtrArray *objects, GError **error) {
  static const char *const built_in[] = {"c",    "m",   "pthread", "dl",       "rt",
                                         "util", "gcc", "gcc_s",   "stdc++fs", NULL};
  static const char *const system[] = {"/usr/local/lib", "/usr/lib/x86_64-linux-gnu", "/usr/lib"};
  if (g_strv_contains(built_in, name)) return true;
  if (strchr(name, '/'))
    return take_archive(name, objects) || load(name) || fail(error, "%s", dlerror());
  g_autofree char *problem = NULL;
  for (; folders && *folders; folders++)
    if (load_from(*folders, name, objects, &problem)) return true;
  g_autofree char *file = *name == ':' ? g_strdup(name + 1) : g_strdup_printf("lib%s.so", name);
  if (!problem && load(file)) return true;
  for (size_t i = 0; i < G_N_ELEMENTS(system); i++)
    if (load_from(system[i], name, objects, &problem)) return true;
  if (problem) return fail(error, "-l%s: %s", name, problem);
  return fail(error, "-l%s: no library %s found; name its folder with -L", name, file);
}

bool libraries_load(const job *j, const sources *files, GError **error) {
  for (unsigned i = 0; i < files->libraries->len; i++)
    if (!load(files->libraries->pdata[i])) return fail(error, "%s", dlerror());
  for (char **name = j->libraries; name && *name; name++)
    if (!load_named(*name, j->library_paths, files->objects, error)) return false;
  return true;
}

bool libraries_load_for(const char *symbol) {
  static const struct {
    const char *prefix, *library;
  } kinds[] = {{"_Z", "libstdc++.so.6"},
               {"__cxa_", "libstdc++.so.6"},
               {"__gxx_", "libstdc++.so.6"},
               {"__once_", "libstdc++.so.6"},
               {"__dynamic_cast", "libstdc++.so.6"},
               {"__atomic_", "libatomic.so.1"},
               {"__kmpc_", "libomp.so.5"},
               {"omp_", "libomp.so.5"}};
  for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
    if (g_str_has_prefix(symbol, kinds[i].prefix)) return load(kinds[i].library);
  return false;
}

uintptr_t libraries_find(const char *symbol) {
  uintptr_t address = guest_support_find(symbol);
  return address ? address : (uintptr_t)dlsym(RTLD_DEFAULT, symbol);
}
