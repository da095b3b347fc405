/* sealed.h: the envelope of models, profiles and cache entries: a magic word, a format version and
 * a checksum before one GVariant. What decodes is whole and has the format's type. */
#pragma once

#include "core/error.h"

#include <stdint.h>

typedef struct {
  const char *noun; /* for messages: "model" */
  char magic[8];
  uint32_t version;
  const char *type; /* of the GVariant */
} sealed_format;

/* Consumes a floating `value`. */
GBytes *sealed_encode(const sealed_format *format, GVariant *value);

/* The version that the bytes claim to have, or 0. */
uint64_t sealed_version(GBytes *bytes);

/* The value shares the bytes, without copying them. `name` is for messages. */
GVariant *sealed_decode(const sealed_format *format, GBytes *bytes, const char *name,
                        GError **error);

GVariant *sealed_load(const sealed_format *format, const char *path, GError **error);

/* Replaces the file in one step. Consumes a floating `value`. */
bool sealed_save(const sealed_format *format, GVariant *value, const char *path, GError **error);
