#include "runtime/limit/pool.h"

#include <string.h>
#include <sys/mman.h>

pool pool_over(arena range) {
  pool p = {g_array_new(FALSE, FALSE, sizeof(arena))};
  g_array_append_val(p.free, range);
  return p;
}

arena pool_take(pool *p, size_t size) {
  size = align_up(size, SPACE_GRANULE);
  for (unsigned i = 0; i < p->free->len; i++) {
    arena *hole = &g_array_index(p->free, arena, i), block = {hole->next, hole->next + size};
    if (block.end > hole->end) continue;
    if ((hole->next = block.end) == hole->end) g_array_remove_index(p->free, i);
    return block;
  }
  return (arena){0, 0};
}

/* Returns the hole that the block has become part of. */
static arena add_hole(pool *p, arena block) {
  unsigned i = 0;
  while (i < p->free->len && g_array_index(p->free, arena, i).end < block.next) i++;
  while (i < p->free->len && g_array_index(p->free, arena, i).next <= block.end) {
    arena neighbour = g_array_index(p->free, arena, i);
    block = (arena){MIN(block.next, neighbour.next), MAX(block.end, neighbour.end)};
    g_array_remove_index(p->free, i);
  }
  g_array_insert_val(p->free, i, block);
  return block;
}

void pool_trim(pool *p, arena *block, arena rest) {
  /* One byte more, so that the return address of a last call is still inside. */
  rest.next = align_up(rest.next + 1, SPACE_GRANULE);
  if (rest.next >= rest.end) return;
  block->end = rest.next;
  add_hole(p, rest);
}

void pool_give(pool *p, arena block) {
  if (block.next == block.end) return;
  memset((void *)block.next, 0, block.end - block.next);
  arena hole = add_hole(p, block);
  uintptr_t page_mask = ~(uintptr_t)(SPACE_PAGE - 1);
  uintptr_t start = MAX(align_up(hole.next, SPACE_PAGE), block.next & page_mask),
            end = MIN(hole.end & page_mask, align_up(block.end, SPACE_PAGE));
  /* The pages are shared, so only this takes them from every process. */
  if (start < end) madvise((void *)start, end - start, MADV_REMOVE);
}
