/* Writes synthetic records: the fuzzers' seeds, and the input of the end-to-end tests. */
#include "tests/support/train_synthetic.h"

#include <stdio.h>

int main(int argc, char **argv) {
  unsigned counts[4] = {0};
  for (int i = 2; i < argc && i < 6; i++)
    counts[i - 2] = (unsigned)g_ascii_strtoull(argv[i], NULL, 10);
  if (argc != 6 || counts[2] > SYNTHETIC_LISTED) {
    fputs("usage: synthetic_archive FILE PROGRAMS FUNCTIONS LISTED RANDOM\n", stderr);
    return 1;
  }
  g_autoptr(GError) error = NULL;
  g_autoptr(archive_writer) w = archive_writer_new(argv[1], "synthetic", &error);
  if (w) {
    synthetic_fill(archive_writer_contents(w),
                   (synthetic_shape){counts[0], counts[1], counts[2], counts[3], 0.05});
    archive_writer_commit(w, &error);
  }
  if (error) fprintf(stderr, "%s\n", error->message);
  return error != NULL;
}
