/* cache.h: a private, bounded folder of entries by key. Each is replaced in one step and
 * holds its key and a checksum, so a damaged entry or an unwritable folder only looks like a miss.
 */
#pragma once

#include "core/sealed.h"

#include <xxhash.h>

/* Accumulates all that an entry depends on. It starts with the identity of this build of jitune. */
typedef struct {
  XXH128_hash_t hash;
} cache_key;

cache_key cache_key_start(void);
void cache_key_add(cache_key *key, const void *data, size_t size);
void cache_key_add_text(cache_key *key, const char *text); /* NULL differs from "" */

/* The folder, or NULL if it belongs to someone else or others can write to it. Free with g_free. */
char *cache_folder_new(void);

char *cache_path_new(const char *folder, const cache_key *key);

GVariant *cache_load(const char *folder, const sealed_format *format, const cache_key *key);

/* Consumes a floating `value`. */
void cache_store(const char *folder, const sealed_format *format, const cache_key *key,
                 GVariant *value);
