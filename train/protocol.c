#include "train/protocol.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

char *protocol_path_new(const char *folder, unsigned level, pipe_role role) {
  return g_strdup_printf("%s/level%u.%s", folder, level,
                         role == PIPE_REQUESTS ? "requests" : "responses");
}

int protocol_open(const char *path, int access, GError **error) {
  struct stat status;
  if (stat(path, &status) == 0 && !S_ISFIFO(status.st_mode)) {
    error_set(error, "%s: not a named pipe", path);
    return -1;
  }
  int descriptor = open(path, access | O_NONBLOCK | O_CLOEXEC);
  if (descriptor < 0)
    error_set(error, "%s: %s", path, errno == ENXIO ? "no server reads it" : g_strerror(errno));
  return descriptor;
}

request protocol_encode_request(const features *vector) {
  request r;
  for (feature f = 0; f < FEATURE_COUNT; f++) r.value[f] = GUINT32_TO_LE(vector->value[f]);
  return r;
}

features protocol_decode_request(const request *r) {
  features vector = {0};
  for (feature f = 0; f < FEATURE_COUNT; f++)
    features_add(&vector, f, GUINT32_FROM_LE(r->value[f]));
  return vector;
}

bool protocol_decode_reply(const void *bytes, size_t size, modifier *result, GError **error) {
  if (size != sizeof *result) return fail(error, "the reply is not %zu bytes long", sizeof *result);
  memcpy(result, bytes, size);
  *result = GUINT64_FROM_LE(*result);
  return *result <= MODIFIER_O2 ||
         fail(error, "the reply 0x%lx is wider than %d bits", *result, STEP_COUNT);
}
