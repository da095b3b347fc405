#include "core/archive_merge.h"

#include <string.h>
#include <xxhash.h>

static guint record_hash(const void *r) { return (guint)XXH3_64bits(r, sizeof(record)); }

/* A record has no padding. */
static gboolean record_equal(const void *a, const void *b) {
  return memcmp(a, b, sizeof(record)) == 0;
}

record archive_translate(archive *to, const archive *from, size_t index) {
  record r = *archive_record(from, index);
  r.program = archive_intern(to, archive_string(from, r.program));
  r.function = archive_intern(to, archive_string(from, r.function));
  return r;
}

void archive_merge(archive *to, const archive *from) {
  if (!from->records->len) return;
  unsigned count = to->records->len;
  /* Room first, since the set points into the array. */
  g_array_set_size(to->records, count + from->records->len);
  g_autoptr(GHashTable) known = g_hash_table_new(record_hash, record_equal);
  for (size_t i = 0; i < count; i++) g_hash_table_add(known, archive_record(to, i));
  for (size_t i = 0; i < from->records->len; i++) {
    record *r = archive_record(to, count);
    *r = archive_translate(to, from, i);
    if (g_hash_table_contains(known, r)) continue;
    g_hash_table_add(known, r);
    count++;
  }
  g_array_set_size(to->records, count);
}
