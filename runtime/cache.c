#include "runtime/cache.h"

#include "core/file.h"

#include <elf.h>
#include <fcntl.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SIZE_LIMIT = 512 << 20, BYTES_BETWEEN_TRIMS = SIZE_LIMIT / 32 };

void cache_key_add(cache_key *key, const void *data, size_t size) {
  XXH128_hash_t pair[] = {key->hash, XXH3_128bits(data, size)};
  key->hash = XXH3_128bits(pair, sizeof pair);
}

void cache_key_add_text(cache_key *key, const char *text) {
  cache_key_add(key, text, text ? strlen(text) + 1 : 0);
}

/* The executable's notes hold its build id, which covers LLVM and the embedded model too. */
static int add_build_id(struct dl_phdr_info *executable, size_t size, void *key) {
  (void)size;
  for (unsigned i = 0; i < executable->dlpi_phnum; i++) {
    const Elf64_Phdr *segment = &executable->dlpi_phdr[i];
    if (segment->p_type == PT_NOTE)
      cache_key_add(key, (void *)(executable->dlpi_addr + segment->p_vaddr), segment->p_memsz);
  }
  return 1;
}

cache_key cache_key_start(void) {
  cache_key key = {{0, 0}};
  dl_iterate_phdr(add_build_id, &key);
  return key;
}

char *cache_folder_new(void) {
  g_autofree char *folder = g_build_filename(g_get_user_cache_dir(), "jitune", NULL);
  struct stat status;
  if (stat(folder, &status) != 0 &&
      (g_mkdir_with_parents(folder, S_IRWXU) != 0 || stat(folder, &status) != 0))
    return NULL;
  if (status.st_uid != geteuid() || (status.st_mode & (S_IWGRP | S_IWOTH))) return NULL;
  return g_canonicalize_filename(folder, NULL);
}

char *cache_path_new(const char *folder, const cache_key *key) {
  return g_strdup_printf("%s/%016lx%016lx", folder, key->hash.high64, key->hash.low64);
}

GVariant *cache_load(const char *folder, const sealed_format *format, const cache_key *key) {
  g_autofree char *path = cache_path_new(folder, key);
  g_autoptr(GBytes) bytes = file_read(path, NULL);
  size_t size = bytes ? g_bytes_get_size(bytes) : 0;
  if (size < sizeof *key || memcmp(g_bytes_get_data(bytes, NULL), key, sizeof *key) != 0)
    return NULL;
  g_autoptr(GBytes) sealed = g_bytes_new_from_bytes(bytes, sizeof *key, size - sizeof *key);
  GVariant *value = sealed_decode(format, sealed, path, NULL);
  if (value) utimensat(AT_FDCWD, path, NULL, 0);
  return value;
}

typedef struct {
  char *path;
  struct stat status;
} entry;

static void entry_clear(void *e) { g_free(((entry *)e)->path); }

static int newest_first(const void *left, const void *right) {
  time_t a = ((const entry *)left)->status.st_mtime, b = ((const entry *)right)->status.st_mtime;
  return (a < b) - (a > b);
}

/* Drops the entries used longest ago, and with them what killed writers left behind. */
static void trim(const char *folder) {
  g_autoptr(GDir) directory = g_dir_open(folder, 0, NULL);
  g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(entry));
  g_array_set_clear_func(entries, entry_clear);
  for (const char *name; directory && (name = g_dir_read_name(directory));) {
    entry e = {.path = g_build_filename(folder, name, NULL)};
    lstat(e.path, &e.status);
    g_array_append_val(entries, e);
  }
  g_array_sort(entries, newest_first);
  off_t total = 0;
  for (unsigned i = 0; i < entries->len; i++) {
    const entry *e = &g_array_index(entries, entry, i);
    total += e->status.st_size;
    if (total > SIZE_LIMIT - BYTES_BETWEEN_TRIMS) unlink(e->path);
  }
}

void cache_store(const char *folder, const sealed_format *format, const cache_key *key,
                 GVariant *value) {
  g_autoptr(GBytes) bytes = sealed_encode(format, value);
  size_t size = 0;
  const char *data = g_bytes_get_data(bytes, &size);
  /* Listing the folder on each store would cost a short run dearly; chance stands in for a tally.
   */
  if (XXH3_64bits(data, size) % BYTES_BETWEEN_TRIMS < size) trim(folder);
  /* Writing past the process's limit would raise a signal. */
  struct rlimit largest = {0};
  getrlimit(RLIMIT_FSIZE, &largest);
  if (sizeof *key + size > MIN(SIZE_LIMIT / 2, largest.rlim_cur)) return;
  /* Not g_file_set_contents, which waits for the disk: the checksum covers a power cut. */
  g_autofree char *path = cache_path_new(folder, key);
  g_autofree char *temporary = g_strconcat(path, ".XXXXXX", NULL);
  int file = mkostemp(temporary, O_CLOEXEC);
  if (file < 0) return;
  bool whole =
      write(file, key, sizeof *key) == sizeof *key && write(file, data, size) == (ssize_t)size;
  if (close(file) != 0 || !whole || rename(temporary, path) != 0) unlink(temporary);
}
