#include "core/archive_format.h"

#include <errno.h>

enum { READ_AT_ONCE = 1 << 20 };

typedef struct {
  const char *strings, *strings_end, *records;
  size_t record_count;
} batch;

/* Only one batch is in memory at a time. The header is read first, so a file that a writer is
 * adding to is as long as its header says. */
typedef struct {
  FILE *stream;
  const char *name;
  file_header header;
  uint64_t offset;
  GString *bytes; /* of the current batch */
} reader;

archive *archive_new(void) {
  archive *a = g_new0(archive, 1);
  a->records = g_array_new(FALSE, TRUE, sizeof(record));
  a->strings = g_ptr_array_new_with_free_func(g_free);
  a->string_indices = g_hash_table_new(g_str_hash, g_str_equal);
  return a;
}

void archive_free(archive *a) {
  if (!a) return;
  g_array_unref(a->records);
  g_hash_table_unref(a->string_indices);
  g_ptr_array_unref(a->strings);
  g_free(a->llvm_version);
  g_free(a->cpu);
  g_free(a);
}

uint32_t archive_intern(archive *a, const char *text) {
  void *index = NULL;
  if (g_hash_table_lookup_extended(a->string_indices, text, NULL, &index))
    return GPOINTER_TO_UINT(index);
  char *copy = g_strdup(text);
  g_hash_table_insert(a->string_indices, copy, GUINT_TO_POINTER(a->strings->len));
  g_ptr_array_add(a->strings, copy);
  return a->strings->len - 1;
}

static bool read_header(reader *r, GError **error) {
  file_header *h = &r->header;
  r->offset = fread(h, 1, sizeof *h, r->stream);
  if (ferror(r->stream)) return fail(error, "%s: %s", r->name, g_strerror(errno));
  if (r->offset < sizeof MAGIC || memcmp(h->magic, MAGIC, sizeof MAGIC) != 0)
    return fail(error, "%s: not a jitune archive", r->name);
  if (r->offset < sizeof *h) return fail(error, "%s: the archive is cut short", r->name);
  if (h->version != FORMAT_VERSION)
    return fail(error, "%s: archive format version %lu is unknown; this jitune reads version %d",
                r->name, h->version, FORMAT_VERSION);
  if (h->checksum != header_for(h->committed).checksum || h->committed <= sizeof *h)
    return fail(error, "%s: the archive is corrupt (wrong header checksum)", r->name);
  return true;
}

/* In pieces, so that a damaged size asks for no more memory than the file has bytes. */
static bool read_more(reader *r, size_t size, GError **error) {
  for (size_t piece = 0; size; size -= piece) {
    piece = MIN(size, READ_AT_ONCE);
    g_string_set_size(r->bytes, r->bytes->len + piece);
    size_t got = fread(r->bytes->str + r->bytes->len - piece, 1, piece, r->stream);
    r->offset += got;
    if (ferror(r->stream)) return fail(error, "%s: %s", r->name, g_strerror(errno));
    if (got < piece)
      return fail(error, "%s: the archive is cut short (%lu of %lu bytes)", r->name, r->offset,
                  r->header.committed);
  }
  return true;
}

static bool fail_at(const reader *r, uint64_t offset, GError **error) {
  return fail(error, "%s: the archive is corrupt (wrong checksum at byte %lu)", r->name, offset);
}

static bool read_batch(reader *r, batch *b, GError **error) {
  uint64_t start = r->offset;
  batch_header h;
  g_string_truncate(r->bytes, 0);
  if (r->header.committed - start < sizeof h) return fail_at(r, start, error);
  if (!read_more(r, sizeof h, error)) return false;
  memcpy(&h, r->bytes->str, sizeof h);
  size_t room = r->header.committed - r->offset;
  if (h.strings_size > room || h.record_count > (room - h.strings_size) / sizeof(record))
    return fail_at(r, start, error);
  if (!read_more(r, h.strings_size + h.record_count * sizeof(record), error)) return false;
  const char *strings = r->bytes->str + sizeof h, *strings_end = strings + h.strings_size;
  *b = (batch){strings, strings_end, strings_end, h.record_count};
  return (batch_checksum(r->bytes->str, r->bytes->len, start) == h.checksum &&
          (h.strings_size == 0 || strings_end[-1] == '\0')) ||
         fail_at(r, start, error);
}

static bool take_origin(archive *a, const batch *b, const char *name, GError **error) {
  g_autoptr(GPtrArray) words = g_ptr_array_new();
  for (const char *s = b->strings; s < b->strings_end; s += strlen(s) + 1)
    g_ptr_array_add(words, (char *)s);
  if (words->len != ORIGIN_COUNT || b->record_count)
    return fail(error, "%s: made with other step and feature tables; collect it again", name);
  const char *llvm = words->pdata[ORIGIN_LLVM];
  if (strncmp(llvm, JITUNE_LLVM_VERSION, strcspn(JITUNE_LLVM_VERSION, ".") + 1) != 0)
    return fail(error, "%s: made with LLVM %s, but this jitune has LLVM %s; collect it again", name,
                llvm, JITUNE_LLVM_VERSION);
  for (unsigned i = ORIGIN_STEPS; i < ORIGIN_COUNT; i++)
    if (strcmp(words->pdata[i], table_row_name(i)) != 0)
      return fail(error, "%s: made with another %s table ('%s' where this jitune has '%s')", name,
                  i < ORIGIN_FEATURES ? "step" : "feature", (const char *)words->pdata[i],
                  table_row_name(i));
  if (!a->llvm_version) a->llvm_version = g_strdup(llvm);
  if (!a->cpu) a->cpu = g_strdup(words->pdata[ORIGIN_CPU]);
  return true;
}

/* `indices` maps the file's string indices to the archive's. */
static bool take_records(archive *a, const batch *b, GArray *indices, const char *name,
                         GError **error) {
  for (const char *s = b->strings; s < b->strings_end; s += strlen(s) + 1) {
    uint32_t index = archive_intern(a, s);
    g_array_append_val(indices, index);
  }
  const features limits = feature_limits();
  for (size_t i = 0; i < b->record_count; i++) {
    record r;
    memcpy(&r, b->records + i * sizeof r, sizeof r);
    const char *field = invalid_field(&r, indices->len, &limits);
    if (field) return fail(error, "%s: the archive is corrupt (invalid %s)", name, field);
    r.program = g_array_index(indices, uint32_t, r.program);
    r.function = g_array_index(indices, uint32_t, r.function);
    g_array_append_val(a->records, r);
  }
  return true;
}

bool archive_read_committed(archive *a, FILE *stream, const char *name, uint64_t *committed,
                            GError **error) {
  g_autoptr(GString) bytes = g_string_new(NULL);
  g_autoptr(GArray) indices = g_array_new(FALSE, FALSE, sizeof(uint32_t));
  reader r = {.stream = stream, .name = name, .bytes = bytes};
  batch b;
  if (!read_header(&r, error) || !read_batch(&r, &b, error) || !take_origin(a, &b, name, error))
    return false;
  while (r.offset < r.header.committed)
    if (!read_batch(&r, &b, error) || !take_records(a, &b, indices, name, error)) return false;
  *committed = r.header.committed;
  return true;
}

bool archive_read(archive *a, FILE *stream, const char *name, GError **error) {
  uint64_t committed = 0;
  return archive_read_committed(a, stream, name, &committed, error);
}

bool archive_decode(archive *a, const void *bytes, size_t size, const char *name, GError **error) {
  g_autoptr(FILE) stream = fmemopen((void *)bytes, size, "r");
  return stream ? archive_read(a, stream, name, error)
                : fail(error, "%s: %s", name, g_strerror(errno));
}

FILE *archive_stream_new(const char *path, GError **error) {
  FILE *stream = fopen(path, "re");
  if (!stream) error_set(error, "%s: %s", path, g_strerror(errno));
  return stream;
}

archive *archive_load(const char *const *paths, GError **error) {
  g_autoptr(archive) a = archive_new();
  for (; *paths; paths++) {
    g_autoptr(FILE) stream = archive_stream_new(*paths, error);
    if (!stream || !archive_read(a, stream, *paths, error)) return NULL;
  }
  return g_steal_pointer(&a);
}
