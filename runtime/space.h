/* space.h: the address space that a guest shares with its compiler processes. All are forks of one
 * process, so an address means the same in each. Everything lies below 2 GB, where code reaches it
 * in 32 bits. A code address is used again only under a code limit, once nothing refers to it. */
#pragma once

#include "core/error.h"

#include <stdint.h>

enum {
  SPACE_CODE = 0x01000000,   /* shared; the guest cannot write it */
  SPACE_OWNERS = 0x11000000, /* shared: for each granule of code, its code_object */
  SPACE_TABLES = 0x12000000, /* shared: the channel, counters, constants, unwind tables */
  SPACE_DATA = 0x20000000,   /* private: the program's variables */
  SPACE_END = 0x78000000,    /* the executable is linked here */
  SPACE_GRANULE = 64,
  SPACE_PAGE = 4096,
};

/* Allocation is a pointer bump, by one process at a time, of zeroed memory. */
typedef struct {
  uintptr_t next, end;
} arena;

typedef struct {
  arena code, tables, data;
  uintptr_t pooled_code_end; /* above the code arena, how far a code limit has placed code */
} space;

/* Ask before looking up the owner of a mere number: that would make a page of the table. */
static inline bool space_may_hold_code(const space *s, uintptr_t address) {
  return (address >= SPACE_CODE && address <= s->code.next) ||
         (address >= s->code.end && address < s->pooled_code_end);
}

/* Maps the shared parts; a process can do so once. */
bool space_open(space *s, GError **error);

/* Maps the data arena, once its end has been brought in to what the program needs. */
bool space_map_data(const space *s, GError **error);

/* NULL when the arena is full. */
void *arena_allocate(arena *a, size_t size, size_t alignment);

static inline uintptr_t align_up(uintptr_t value, size_t alignment) {
  return (value + alignment - 1) & ~(uintptr_t)(alignment - 1);
}

static inline bool space_is_near(uintptr_t address) { return address <= INT32_MAX; }

/* One linked object, as profilers and unwinders see it. It lives in the shared tables. */
typedef struct {
  uint32_t start, size, function;
  int32_t loop; /* NO_LOOP for a whole function */
  uint32_t level;
  bool is_entry; /* false for a helper that came with the version */
} code_range;

typedef struct code_object {
  const uint8_t *eh_frame;
  size_t eh_frame_size;
  unsigned range_count;
  code_range *ranges;
} code_object;

void space_set_owner(uintptr_t start, uintptr_t end, const code_object *owner);

/* Both are safe in a signal handler, and NULL for an address outside compiled code. */
const code_object *space_owner(uintptr_t address);
const code_range *space_range(uintptr_t address);
