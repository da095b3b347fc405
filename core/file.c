#include "core/file.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

/* GLib ends its messages with the system's reason, after its own wording of the path. */
static bool fail_on(const char *path, const GError *cause, GError **error) {
  const char *reason = g_strrstr(cause->message, ": ");
  return fail(error, "%s: %s", path, reason ? reason + 2 : cause->message);
}

GBytes *file_read(const char *path, GError **error) {
  g_autoptr(GError) cause = NULL;
  char *data = NULL;
  size_t size = 0;
  if (g_file_get_contents(path, &data, &size, &cause)) return g_bytes_new_take(data, size);
  fail_on(path, cause, error);
  return NULL;
}

bool file_write(const char *path, const void *data, size_t size, GError **error) {
  g_autoptr(GError) cause = NULL;
  struct stat status;
  bool replaceable = lstat(path, &status) != 0 || S_ISREG(status.st_mode);
  if (replaceable)
    return g_file_set_contents_full(path, data, (gssize)size, G_FILE_SET_CONTENTS_CONSISTENT, 0666,
                                    &cause) ||
           fail_on(path, cause, error);
  FILE *stream = fopen(path, "we");
  bool written = stream && fwrite(data, 1, size, stream) == size;
  if (stream && fclose(stream) != 0) written = false;
  return written || fail(error, "%s: %s", path, g_strerror(errno));
}
