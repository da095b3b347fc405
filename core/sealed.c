#include "core/sealed.h"

#include "core/file.h"

#include <string.h>
#include <xxhash.h>

typedef struct {
  char magic[8];
  uint64_t version, size, checksum;
} header;

GBytes *sealed_encode(const sealed_format *format, GVariant *value) {
  g_autoptr(GVariant) owned = g_variant_ref_sink(value);
  size_t size = g_variant_get_size(owned);
  header *h = g_malloc(sizeof *h + size);
  g_variant_store(owned, h + 1);
  *h = (header){.version = format->version, .size = size, .checksum = XXH3_64bits(h + 1, size)};
  memcpy(h->magic, format->magic, sizeof h->magic);
  return g_bytes_new_take(h, sizeof *h + size);
}

uint64_t sealed_version(GBytes *bytes) {
  header h = {0};
  if (g_bytes_get_size(bytes) >= sizeof h) memcpy(&h, g_bytes_get_data(bytes, NULL), sizeof h);
  return h.version;
}

static bool check(const sealed_format *format, const char *data, size_t size, const char *name,
                  GError **error) {
  header h;
  if (size < sizeof h.magic || memcmp(data, format->magic, sizeof h.magic) != 0)
    return fail(error, "%s: not a jitune %s", name, format->noun);
  if (size < sizeof h) return fail(error, "%s: the %s is cut short", name, format->noun);
  memcpy(&h, data, sizeof h);
  if (h.version != format->version)
    return fail(error, "%s: %s format version %lu is unknown; this jitune reads version %u", name,
                format->noun, h.version, format->version);
  if (size - sizeof h < h.size) return fail(error, "%s: the %s is cut short", name, format->noun);
  if (XXH3_64bits(data + sizeof h, size - sizeof h) != h.checksum)
    return fail(error, "%s: the %s is corrupt (wrong checksum)", name, format->noun);
  return true;
}

GVariant *sealed_decode(const sealed_format *format, GBytes *bytes, const char *name,
                        GError **error) {
  size_t size = 0;
  const char *data = g_bytes_get_data(bytes, &size);
  if (!check(format, data, size, name, error)) return NULL;
  g_autoptr(GBytes) body = g_bytes_new_from_bytes(bytes, sizeof(header), size - sizeof(header));
  return g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(format->type), body, FALSE));
}

GVariant *sealed_load(const sealed_format *format, const char *path, GError **error) {
  g_autoptr(GBytes) bytes = file_read(path, error);
  return bytes ? sealed_decode(format, bytes, path, error) : NULL;
}

bool sealed_save(const sealed_format *format, GVariant *value, const char *path, GError **error) {
  g_autoptr(GBytes) bytes = sealed_encode(format, value);
  return file_write(path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), error);
}
