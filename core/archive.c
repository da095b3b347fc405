#include "core/archive.h"

#include "core/file.h"
#include "core/level.h"

#include <errno.h>
#include <fcntl.h>
#include <stddef.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>
#include <xxhash.h>

enum { FORMAT_VERSION = 1 };
static const char MAGIC[8] = "JITUNEA";

typedef struct {
  char magic[8];
  uint64_t version;
  uint64_t committed; /* bytes of the file that count; any others are a killed writer's */
  uint64_t checksum;  /* of the fields above */
} file_header;

/* Followed by the strings that the batch adds, each ending in a zero byte, then by its records. */
typedef struct {
  uint64_t checksum; /* of the rest of the batch, seeded with its offset so that it cannot move */
  uint64_t strings_size, record_count;
} batch_header;

/* The first batch has no records. Its strings are these, and stay out of the string table. */
enum {
  ORIGIN_LLVM,
  ORIGIN_CPU,
  ORIGIN_STEPS,
  ORIGIN_FEATURES = ORIGIN_STEPS + STEP_COUNT,
  ORIGIN_COUNT = ORIGIN_FEATURES + FEATURE_COUNT
};

typedef struct {
  const char *strings, *strings_end, *records;
  size_t record_count;
} batch;

struct archive_writer {
  char *path;
  int descriptor;
  archive *contents;
  uint64_t committed;
  unsigned committed_strings, committed_records;
};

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

static const char *table_row_name(unsigned origin_index) {
  return origin_index < ORIGIN_FEATURES ? step_name(origin_index - ORIGIN_STEPS)
                                        : feature_name(origin_index - ORIGIN_FEATURES);
}

static file_header header_for(uint64_t committed) {
  file_header h = {.version = FORMAT_VERSION, .committed = committed};
  memcpy(h.magic, MAGIC, sizeof h.magic);
  h.checksum = XXH3_64bits(&h, offsetof(file_header, checksum));
  return h;
}

static uint64_t batch_checksum(const char *start, size_t size, uint64_t offset) {
  return XXH3_64bits_withSeed(start + sizeof(uint64_t), size - sizeof(uint64_t), offset);
}

/* The name of a field that holds an impossible value, or NULL. */
static const char *invalid_field(const record *r, size_t string_count) {
  if (r->modifier > MODIFIER_O2) return "modifier";
  if (r->program >= string_count) return "program";
  if (r->function >= string_count) return "function";
  if (r->level >= LEVEL_COUNT) return "level";
  if (r->outcome >= OUTCOME_COUNT) return "outcome";
  if (r->search >= SEARCH_COUNT) return "search";
  for (feature f = 0; f < FEATURE_COUNT; f++)
    if (r->features.value[f] > feature_limit(f)) return feature_name(f);
  return NULL;
}

static bool read_header(const char *bytes, size_t size, const char *name, file_header *h,
                        GError **error) {
  if (size < sizeof MAGIC || memcmp(bytes, MAGIC, sizeof MAGIC) != 0)
    return fail(error, "%s: not a jitune archive", name);
  if (size < sizeof *h) return fail(error, "%s: the archive is cut short", name);
  memcpy(h, bytes, sizeof *h);
  if (h->version != FORMAT_VERSION)
    return fail(error, "%s: archive format version %lu is unknown; this jitune reads version %d",
                name, h->version, FORMAT_VERSION);
  if (h->checksum != header_for(h->committed).checksum || h->committed <= sizeof *h)
    return fail(error, "%s: the archive is corrupt (wrong header checksum)", name);
  if (size < h->committed)
    return fail(error, "%s: the archive is cut short (%zu of %lu bytes)", name, size, h->committed);
  return true;
}

/* Moves `offset` past the batch. */
static bool read_batch(const char *bytes, size_t end, size_t *offset, batch *b) {
  batch_header h;
  if (end - *offset < sizeof h) return false;
  const char *start = bytes + *offset;
  memcpy(&h, start, sizeof h);
  size_t room = end - *offset - sizeof h;
  if (h.strings_size > room || h.record_count > (room - h.strings_size) / sizeof(record))
    return false;
  size_t size = sizeof h + h.strings_size + h.record_count * sizeof(record);
  if (batch_checksum(start, size, *offset) != h.checksum) return false;
  const char *strings_end = start + sizeof h + h.strings_size;
  *b = (batch){start + sizeof h, strings_end, strings_end, h.record_count};
  *offset += size;
  return h.strings_size == 0 || strings_end[-1] == '\0';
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
  for (size_t i = 0; i < b->record_count; i++) {
    record r;
    memcpy(&r, b->records + i * sizeof r, sizeof r);
    const char *field = invalid_field(&r, indices->len);
    if (field) return fail(error, "%s: the archive is corrupt (invalid %s)", name, field);
    r.program = g_array_index(indices, uint32_t, r.program);
    r.function = g_array_index(indices, uint32_t, r.function);
    g_array_append_val(a->records, r);
  }
  return true;
}

static bool decode(archive *a, const char *bytes, size_t size, const char *name,
                   uint64_t *committed, GError **error) {
  file_header h;
  if (!read_header(bytes, size, name, &h, error)) return false;
  g_autoptr(GArray) indices = g_array_new(FALSE, FALSE, sizeof(uint32_t));
  for (size_t offset = sizeof h; offset < h.committed;) {
    size_t start = offset;
    batch b;
    if (!read_batch(bytes, h.committed, &offset, &b))
      return fail(error, "%s: the archive is corrupt (wrong checksum at byte %zu)", name, start);
    if (start == sizeof h ? !take_origin(a, &b, name, error)
                          : !take_records(a, &b, indices, name, error))
      return false;
  }
  *committed = h.committed;
  return true;
}

bool archive_decode(archive *a, const void *bytes, size_t size, const char *name, GError **error) {
  uint64_t committed = 0;
  return decode(a, bytes, size, name, &committed, error);
}

archive *archive_load(const char *const *paths, GError **error) {
  g_autoptr(archive) a = archive_new();
  for (; *paths; paths++) {
    g_autoptr(GBytes) bytes = file_read(*paths, error);
    if (!bytes ||
        !archive_decode(a, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), *paths, error))
      return NULL;
  }
  return g_steal_pointer(&a);
}

static void append_batch(GString *out, uint64_t offset, const char *const *strings,
                         size_t string_count, const record *records, size_t record_count) {
  size_t start = out->len;
  batch_header h = {.record_count = record_count};
  g_string_set_size(out, start + sizeof h);
  for (size_t i = 0; i < string_count; i++)
    g_string_append_len(out, strings[i], (gssize)strlen(strings[i]) + 1);
  h.strings_size = out->len - start - sizeof h;
  g_string_append_len(out, (const char *)records, (gssize)(record_count * sizeof *records));
  memcpy(out->str + start, &h, sizeof h);
  h.checksum = batch_checksum(out->str + start, out->len - start, offset);
  memcpy(out->str + start, &h, sizeof h);
}

static bool write_durably(const archive_writer *w, const void *data, size_t size, uint64_t offset,
                          GError **error) {
  for (size_t done = 0; done < size;) {
    ssize_t n =
        pwrite(w->descriptor, (const char *)data + done, size - done, (off_t)(offset + done));
    if (n < 0 && errno != EINTR) return fail(error, "%s: %s", w->path, g_strerror(errno));
    if (n > 0) done += (size_t)n;
  }
  return fdatasync(w->descriptor) == 0 || fail(error, "%s: %s", w->path, g_strerror(errno));
}

/* One write, so that a kill leaves the file either empty, which counts as new, or whole. */
static bool write_origin(const archive_writer *w, const char *cpu, GError **error) {
  const char *words[ORIGIN_COUNT] = {[ORIGIN_LLVM] = JITUNE_LLVM_VERSION, [ORIGIN_CPU] = cpu};
  for (unsigned i = ORIGIN_STEPS; i < ORIGIN_COUNT; i++) words[i] = table_row_name(i);
  g_autoptr(GString) out = g_string_set_size(g_string_new(NULL), sizeof(file_header));
  append_batch(out, sizeof(file_header), words, ORIGIN_COUNT, NULL, 0);
  file_header h = header_for(out->len);
  memcpy(out->str, &h, sizeof h);
  return write_durably(w, out->str, out->len, 0, error);
}

static bool writer_open(archive_writer *w, const char *cpu, GError **error) {
  w->descriptor = open(w->path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (w->descriptor < 0) return fail(error, "%s: %s", w->path, g_strerror(errno));
  if (!g_file_test(w->path, G_FILE_TEST_IS_REGULAR))
    return fail(error, "%s: an archive must be a regular file", w->path);
  if (flock(w->descriptor, LOCK_EX | LOCK_NB) != 0)
    return fail(error, "%s: %s", w->path,
                errno == EWOULDBLOCK ? "another jitune is writing to it" : g_strerror(errno));
  if (lseek(w->descriptor, 0, SEEK_END) == 0 && !write_origin(w, cpu, error)) return false;

  g_autoptr(GBytes) bytes = file_read(w->path, error);
  if (!bytes || !decode(w->contents, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes),
                        w->path, &w->committed, error))
    return false;
  if (strcmp(w->contents->llvm_version, JITUNE_LLVM_VERSION) != 0)
    return fail(error, "%s: made with LLVM %s, but this jitune has LLVM %s; use a new archive",
                w->path, w->contents->llvm_version, JITUNE_LLVM_VERSION);
  w->committed_strings = w->contents->strings->len;
  w->committed_records = w->contents->records->len;
  return ftruncate(w->descriptor, (off_t)w->committed) == 0 ||
         fail(error, "%s: %s", w->path, g_strerror(errno));
}

archive_writer *archive_writer_new(const char *path, const char *cpu, GError **error) {
  g_autoptr(archive_writer) w = g_new0(archive_writer, 1);
  w->path = g_strdup(path);
  w->contents = archive_new();
  return writer_open(w, cpu, error) ? g_steal_pointer(&w) : NULL;
}

void archive_writer_free(archive_writer *w) {
  if (!w) return;
  if (w->descriptor >= 0) close(w->descriptor);
  archive_free(w->contents);
  g_free(w->path);
  g_free(w);
}

archive *archive_writer_contents(archive_writer *w) { return w->contents; }

const char *archive_writer_path(const archive_writer *w) { return w->path; }

bool archive_is_locked(const char *path) {
  int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0) return false;
  bool locked = flock(file, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  close(file);
  return locked;
}

bool archive_writer_commit(archive_writer *w, GError **error) {
  const archive *a = w->contents;
  size_t string_count = a->strings->len - w->committed_strings;
  size_t record_count = a->records->len - w->committed_records;
  if (!string_count && !record_count) return true;
  for (size_t i = w->committed_records; i < a->records->len; i++) {
    const char *field = invalid_field(archive_record(a, i), a->strings->len);
    if (field) return fail(error, "%s: cannot add a record with an invalid %s", w->path, field);
  }
  g_autoptr(GString) out = g_string_new(NULL);
  append_batch(out, w->committed, (const char *const *)a->strings->pdata + w->committed_strings,
               string_count, record_count ? archive_record(a, w->committed_records) : NULL,
               record_count);
  file_header h = header_for(w->committed + out->len);
  if (!write_durably(w, out->str, out->len, w->committed, error) ||
      !write_durably(w, &h, sizeof h, 0, error))
    return false;
  w->committed = h.committed;
  w->committed_strings = a->strings->len;
  w->committed_records = a->records->len;
  return true;
}
