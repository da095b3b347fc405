#include "bench/scratch.h"

#include <ftw.h>
#include <stdio.h>

enum { OPEN_FOLDERS = 16 };

scratch *scratch_new(GError **error) {
  g_autofree char *path = g_dir_make_tmp("jitune-XXXXXX", error);
  return path ? g_canonicalize_filename(path, NULL) : NULL;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
  (void)status, (void)kind, (void)walk;
  remove(path);
  return 0;
}

void scratch_free(scratch *folder) {
  if (folder) nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
  g_free(folder);
}
