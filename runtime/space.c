#include "runtime/space.h"

#include <errno.h>
#include <sys/mman.h>

static bool map(uintptr_t start, uintptr_t end, int protection, int sharing, GError **error) {
  int flags = sharing | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE;
  if (mmap((void *)start, end - start, protection, flags, -1, 0) == (void *)start) return true;
  return fail(error, "cannot map memory at %#lx: %s", start, g_strerror(errno));
}

bool space_open(space *s, GError **error) {
  *s = (space){{SPACE_CODE, SPACE_OWNERS}, {SPACE_TABLES, SPACE_DATA}, {SPACE_DATA, SPACE_END}, 0};
  return map(SPACE_CODE, SPACE_DATA, PROT_READ | PROT_WRITE, MAP_SHARED, error);
}

bool space_map_data(const space *s, GError **error) {
  uintptr_t end = align_up(MAX(s->data.end, SPACE_DATA + 1), SPACE_PAGE);
  return map(SPACE_DATA, end, PROT_READ | PROT_WRITE, MAP_PRIVATE, error);
}

void *arena_allocate(arena *a, size_t size, size_t alignment) {
  uintptr_t start = align_up(a->next, alignment ? alignment : 1);
  if (start > a->end || size > a->end - start) return NULL;
  a->next = start + size;
  return (void *)start;
}

static uint32_t *owner_slot(uintptr_t address) {
  return (uint32_t *)SPACE_OWNERS + (address - SPACE_CODE) / SPACE_GRANULE;
}

void space_set_owner(uintptr_t start, uintptr_t end, const code_object *owner) {
  for (uintptr_t address = start; address < end; address += SPACE_GRANULE)
    *owner_slot(address) = (uint32_t)(uintptr_t)owner;
}

const code_object *space_owner(uintptr_t address) {
  if (address < SPACE_CODE || address >= SPACE_OWNERS) return NULL;
  return (const code_object *)(uintptr_t)*owner_slot(address);
}

const code_range *space_range(uintptr_t address) {
  const code_object *owner = space_owner(address);
  for (unsigned i = 0; owner && i < owner->range_count; i++)
    if (address - owner->ranges[i].start < owner->ranges[i].size) return &owner->ranges[i];
  return NULL;
}
