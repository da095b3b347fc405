/* archive_format.h: the bytes of an archive, for its reader and its writer alone. docs/formats.md
 * describes them. */
#pragma once

#include "core/archive.h"
#include "core/level.h"

#include <stddef.h>
#include <string.h>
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

static inline const char *table_row_name(unsigned origin_index) {
  return origin_index < ORIGIN_FEATURES ? step_name(origin_index - ORIGIN_STEPS)
                                        : feature_name(origin_index - ORIGIN_FEATURES);
}

static inline file_header header_for(uint64_t committed) {
  file_header h = {.version = FORMAT_VERSION, .committed = committed};
  memcpy(h.magic, MAGIC, sizeof h.magic);
  h.checksum = XXH3_64bits(&h, offsetof(file_header, checksum));
  return h;
}

static inline uint64_t batch_checksum(const char *start, size_t size, uint64_t offset) {
  return XXH3_64bits_withSeed(start + sizeof(uint64_t), size - sizeof(uint64_t), offset);
}

static inline features feature_limits(void) {
  features limits;
  for (feature f = 0; f < FEATURE_COUNT; f++) limits.value[f] = feature_limit(f);
  return limits;
}

/* The name of a field that holds an impossible value, or NULL. */
static inline const char *invalid_field(const record *r, size_t string_count,
                                        const features *limits) {
  if (r->modifier > MODIFIER_O2) return "modifier";
  if (r->program >= string_count) return "program";
  if (r->function >= string_count) return "function";
  if (r->level >= LEVEL_COUNT) return "level";
  if (r->outcome >= OUTCOME_COUNT) return "outcome";
  if (r->search >= SEARCH_COUNT) return "search";
  for (feature f = 0; f < FEATURE_COUNT; f++)
    if (r->features.value[f] > limits->value[f]) return feature_name(f);
  return NULL;
}

/* Like archive_read. `committed` gets the length of the part that counts. */
bool archive_read_committed(archive *a, FILE *stream, const char *name, uint64_t *committed,
                            GError **error);
