/* archive.h: the file that holds experiments. It only grows, one checksummed batch at a time, and
 * a batch counts once the header says so: a writer killed at any moment leaves a whole archive. */
#pragma once

#include "core/error.h"
#include "core/record.h"

#include <stdio.h>

typedef struct {
  GArray *records;    /* of record */
  GPtrArray *strings; /* of char *, each once */
  GHashTable *string_indices;
  char *llvm_version, *cpu; /* of the first file read */
} archive;

archive *archive_new(void);
void archive_free(archive *a);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(archive, archive_free)

uint32_t archive_intern(archive *a, const char *text);

static inline const char *archive_string(const archive *a, uint32_t index) {
  return g_ptr_array_index(a->strings, index);
}

static inline record *archive_record(const archive *a, size_t index) {
  return &g_array_index(a->records, record, index);
}

FILE *archive_stream_new(const char *path, GError **error);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)

/* These add a file's records to the archive. `name` is for messages. */
bool archive_read(archive *a, FILE *stream, const char *name, GError **error);
bool archive_decode(archive *a, const void *bytes, size_t size, const char *name, GError **error);

/* The records of all the files in a NULL-terminated list. */
archive *archive_load(const char *const *paths, GError **error);

typedef struct archive_writer archive_writer;

/* Creates the file, or reads it to go on from where it ends. Refuses one that another writer has
 * open, or that another LLVM version made. */
archive_writer *archive_writer_new(const char *path, const char *cpu, GError **error);
void archive_writer_free(archive_writer *w);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(archive_writer, archive_writer_free)

/* What the file holds; add records and strings to it, then commit. */
archive *archive_writer_contents(archive_writer *w);
bool archive_writer_commit(archive_writer *w, GError **error);

const char *archive_writer_path(const archive_writer *w);

/* Whether a writer has the file open now. */
bool archive_is_locked(const char *path);
