#include "core/archive_format.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

/* A reader holds a whole batch besides the records. */
enum { BATCH_RECORDS = 4096 };

struct archive_writer {
  char *path;
  int descriptor;
  archive *contents;
  uint64_t committed;
  unsigned committed_strings, committed_records;
};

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

static bool write_at(const archive_writer *w, const void *data, size_t size, uint64_t offset,
                     GError **error) {
  for (size_t done = 0; done < size;) {
    ssize_t n =
        pwrite(w->descriptor, (const char *)data + done, size - done, (off_t)(offset + done));
    if (n < 0 && errno != EINTR) return fail(error, "%s: %s", w->path, g_strerror(errno));
    if (n > 0) done += (size_t)n;
  }
  return true;
}

static bool make_durable(const archive_writer *w, GError **error) {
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
  return write_at(w, out->str, out->len, 0, error) && make_durable(w, error);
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

  g_autoptr(FILE) stream = archive_stream_new(w->path, error);
  if (!stream || !archive_read_committed(w->contents, stream, w->path, &w->committed, error))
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

/* Writes all that is new past the committed length, and moves `end` past it. */
static bool write_batches(const archive_writer *w, uint64_t *end, GError **error) {
  const archive *a = w->contents;
  g_autoptr(GString) out = g_string_new(NULL);
  size_t string_count = a->strings->len - w->committed_strings;
  for (size_t next = w->committed_records; string_count || next < a->records->len;
       string_count = 0) {
    size_t count = MIN(a->records->len - next, BATCH_RECORDS);
    append_batch(g_string_truncate(out, 0), *end,
                 (const char *const *)a->strings->pdata + w->committed_strings, string_count,
                 count ? archive_record(a, next) : NULL, count);
    if (!write_at(w, out->str, out->len, *end, error)) return false;
    *end += out->len;
    next += count;
  }
  return true;
}

bool archive_writer_commit(archive_writer *w, GError **error) {
  const archive *a = w->contents;
  const features limits = feature_limits();
  for (size_t i = w->committed_records; i < a->records->len; i++) {
    const char *field = invalid_field(archive_record(a, i), a->strings->len, &limits);
    if (field) return fail(error, "%s: cannot add a record with an invalid %s", w->path, field);
  }
  uint64_t end = w->committed;
  if (!write_batches(w, &end, error)) return false;
  if (end == w->committed) return true;
  file_header h = header_for(end);
  if (!make_durable(w, error) || !write_at(w, &h, sizeof h, 0, error) || !make_durable(w, error))
    return false;
  w->committed = h.committed;
  w->committed_strings = a->strings->len;
  w->committed_records = a->records->len;
  return true;
}
