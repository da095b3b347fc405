/* protocol.h: the model server's messages. Each level has two named pipes in one folder. A request
 * is small enough to be written in one piece, and its sender holds a lock until it has the reply.
 * Integers are little-endian. */
#pragma once

#include "core/error.h"
#include "core/feature.h"
#include "core/step.h"

typedef struct {
  uint32_t value[FEATURE_COUNT];
} request;

typedef enum { PIPE_REQUESTS, PIPE_RESPONSES, PIPE_COUNT } pipe_role;

char *protocol_path_new(const char *folder, unsigned level, pipe_role role);

/* Opens a named pipe without ever blocking, and refuses any other kind of file. -1 on failure. */
int protocol_open(const char *path, int access, GError **error);

request protocol_encode_request(const features *vector);

/* Values over a feature's limit saturate, as they do when features are counted. */
features protocol_decode_request(const request *r);

bool protocol_decode_reply(const void *bytes, size_t size, modifier *result, GError **error);
