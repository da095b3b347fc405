/* region.h: the blocks that on-stack replacement runs in place of one loop of a baseline frame.
 * Control enters at the loop's header and comes back to that frame by one of the exits. */
#pragma once

#include "runtime/extract/shape.h"

/* The value that a loop's code returns; see loop_code. */
enum { EXIT_TO_BODY = 0, EXIT_BY_RETURN = 1, EXIT_FIRST_BLOCK = 2 };

typedef struct {
  unsigned header;
  GArray *blocks, *exits; /* of block ordinals */
  GHashTable *members;
  bool returns;
} region;

/* The loop with its landing pads, or all that follows its header if the loop makes something that
 * dies with the frame. NULL if the loop cannot be replaced. */
region *region_new(const shape *s, int loop);
void region_free(region *r);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(region, region_free)

bool region_contains(const region *r, unsigned block);

static inline unsigned region_item(const GArray *ordinals, unsigned i) {
  return g_array_index(ordinals, unsigned, i);
}
