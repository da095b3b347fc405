/* frontend.h: C and C++ become bitcode through clang, with no pass run on it. */
#pragma once

#include "core/error.h"

typedef struct {
  char *path;      /* as the user gave it */
  char *directory; /* where clang runs; NULL for here */
  char **flags;
  GBytes *ir;
} input;

void input_free(void *i);

bool frontend_handles(const char *path);

/* Gives each input that has no IR yet its bitcode, several at a time. `cache_folder` may be NULL.
 */
bool frontend_compile(GPtrArray *inputs, const char *cache_folder, GError **error);

/* Links object files, assembly and the archive members that define `wanted` names into one
 * relocatable object. */
GBytes *frontend_merge_objects(const GPtrArray *paths, const GPtrArray *wanted, GError **error);
