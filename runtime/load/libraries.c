#include "runtime/load/libraries.h"

#include "runtime/guest/support.h"

#include <dlfcn.h>
#include <glob.h>
#include <string.h>

/* Lazily, because a library may call functions that the program defines. */
static bool load(const char *path) { return dlopen(path, RTLD_LAZY | RTLD_GLOBAL); }

/* libNAME.so is often a linker script or missing, so libNAME.so.N counts too. */
static bool load_from(const char *folder, const char *name, char **problem) {
  g_autofree char *plain = g_strdup_printf("%s/lib%s.so", folder, name);
  if (g_file_test(plain, G_FILE_TEST_EXISTS)) {
    if (load(plain)) return true;
    if (!*problem) *problem = g_strdup(dlerror());
  }
  g_autofree char *pattern = g_strconcat(plain, ".[0-9]*", NULL);
  glob_t found = {0};
  bool loaded = glob(pattern, 0, NULL, &found) == 0 && load(found.gl_pathv[found.gl_pathc - 1]);
  globfree(&found);
  return loaded;
}

static bool load_named(const char *name, char **folders, GError **error) {
  static const char *const in_libc[] = {"c", "m", "pthread", "dl", "rt", "util", "gcc_s", NULL};
  static const char *const system[] = {"/usr/local/lib", "/usr/lib/x86_64-linux-gnu", "/usr/lib"};
  if (g_strv_contains(in_libc, name)) return true;
  if (strchr(name, '/')) return load(name) || fail(error, "%s", dlerror());
  g_autofree char *problem = NULL;
  for (; folders && *folders; folders++)
    if (load_from(*folders, name, &problem)) return true;
  g_autofree char *file = g_strdup_printf("lib%s.so", name);
  if (!problem && load(file)) return true;
  for (size_t i = 0; i < G_N_ELEMENTS(system); i++)
    if (load_from(system[i], name, &problem)) return true;
  if (problem) return fail(error, "-l%s: %s", name, problem);
  return fail(error, "-l%s: no shared library %s found; name its folder with -L", name, file);
}

bool libraries_load(const job *j, GError **error) {
  for (char **name = j->libraries; name && *name; name++)
    if (!load_named(*name, j->library_paths, error)) return false;
  return true;
}

bool libraries_load_for(const char *symbol) {
  bool cxx = g_str_has_prefix(symbol, "_Z") || g_str_has_prefix(symbol, "__cxa_") ||
             g_str_has_prefix(symbol, "__gxx_") || g_str_has_prefix(symbol, "__once_") ||
             strcmp(symbol, "__dynamic_cast") == 0;
  return cxx && load("libstdc++.so.6");
}

uintptr_t libraries_find(const char *symbol) {
  uintptr_t address = guest_support_find(symbol);
  return address ? address : (uintptr_t)dlsym(RTLD_DEFAULT, symbol);
}
