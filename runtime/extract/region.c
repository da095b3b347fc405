#include "runtime/extract/region.h"

/* Each region that runs to the function's end is as large as the function. */
enum { BLOCKS_IN_ALL_REGIONS = 1000000 };

bool region_contains(const region *r, unsigned block) {
  return g_hash_table_contains(r->members, GUINT_TO_POINTER(block));
}

static region *grow(const shape *s, int loop, bool to_the_end) {
  const cfg *graph = s->graph;
  region *r = g_new(region, 1);
  *r = (region){.header = graph->loops[loop].header,
                .blocks = g_array_new(FALSE, FALSE, sizeof(unsigned)),
                .exits = g_array_new(FALSE, FALSE, sizeof(unsigned)),
                .members = g_hash_table_new(NULL, NULL)};
  g_autoptr(GHashTable) exits = g_hash_table_new(NULL, NULL);
  g_array_append_val(r->blocks, r->header);
  g_hash_table_add(r->members, GUINT_TO_POINTER(r->header));
  for (unsigned i = 0; i < r->blocks->len; i++) {
    const cfg_block *block = &graph->blocks[region_item(r->blocks, i)];
    if (LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(block->ref))) r->returns = true;
    for (unsigned e = 0; e < block->successor_count; e++) {
      unsigned to = block->successors[e];
      bool inside = to_the_end || s->blocks[to].is_pad || cfg_loop_contains(graph, loop, to);
      if (g_hash_table_add(inside ? r->members : exits, GUINT_TO_POINTER(to)))
        g_array_append_val(inside ? r->blocks : r->exits, to);
    }
  }
  return r;
}

typedef struct {
  bool owns_frame, reads_arguments;
} region_needs;

static region_needs needs_of(const shape *s, const region *r) {
  region_needs needs = {false, false};
  for (unsigned i = 0; i < r->blocks->len; i++) {
    needs.owns_frame |= s->blocks[region_item(r->blocks, i)].owns_frame;
    needs.reads_arguments |= s->blocks[region_item(r->blocks, i)].reads_arguments;
  }
  return needs;
}

region *region_new(const shape *s, int loop) {
  const cfg *graph = s->graph;
  if (!s->replaceable || s->blocks[graph->loops[loop].header].is_pad) return NULL;
  g_autoptr(region) r = grow(s, loop, false);
  if (needs_of(s, r).owns_frame) {
    if (!s->loops_own_frame ||
        (uint64_t)graph->loop_count * graph->block_count > BLOCKS_IN_ALL_REGIONS)
      return NULL;
    region_free(r);
    r = grow(s, loop, true);
  }
  return needs_of(s, r).reads_arguments ? NULL : g_steal_pointer(&r);
}

void region_free(region *r) {
  g_array_unref(r->blocks);
  g_array_unref(r->exits);
  g_hash_table_unref(r->members);
  g_free(r);
}
