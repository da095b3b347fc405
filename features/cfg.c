#include "features/cfg.h"

unsigned cfg_ordinal(const cfg *graph, LLVMBasicBlockRef block) {
  return GPOINTER_TO_UINT(g_hash_table_lookup(graph->ordinals, block));
}

static unsigned number_blocks(cfg *graph, LLVMValueRef function) {
  unsigned ordinal = 0, edge_count = 0;
  FOR_EACH_BLOCK (block, function) {
    unsigned successor_count = LLVMGetNumSuccessors(LLVMGetBasicBlockTerminator(block));
    graph->blocks[ordinal] =
        (cfg_block){.ref = block, .successor_count = successor_count, .loop = NO_LOOP};
    g_hash_table_insert(graph->ordinals, block, GUINT_TO_POINTER(ordinal));
    ordinal++;
    edge_count += successor_count;
  }
  return edge_count;
}

// The analyser cannot see that every edge leads to a block, nor that the counts add up.
// NOLINTBEGIN(clang-analyzer-core.*, clang-analyzer-security.ArrayBound)
static void find_edges(cfg *graph, unsigned edge_count) {
  unsigned *next = graph->edges = g_new(unsigned, 2 * (size_t)edge_count + 1);
  for (unsigned b = 0; b < graph->block_count; b++) {
    cfg_block *block = &graph->blocks[b];
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block->ref);
    block->successors = next;
    for (unsigned s = 0; s < block->successor_count; s++) {
      *next = cfg_ordinal(graph, LLVMGetSuccessor(terminator, s));
      graph->blocks[*next++].predecessor_count++;
    }
  }
  for (unsigned b = 0; b < graph->block_count; b++) {
    next += graph->blocks[b].predecessor_count;
    graph->blocks[b].predecessors = next; /* filled backwards */
  }
  for (unsigned b = 0; b < graph->block_count; b++)
    for (unsigned s = 0; s < graph->blocks[b].successor_count; s++) {
      cfg_block *to = &graph->blocks[graph->blocks[b].successors[s]];
      graph->edges[--to->predecessors - graph->edges] = b;
    }
}

/* Loops come from one depth-first search, by the method of Wei, Mao, Zou and Chen (2007). */
typedef struct visit {
  struct visit *header; /* of the innermost loop around the block, other than its own */
  struct visit *from;
  unsigned path_position; /* 0 once the search has left the block */
  unsigned next_successor;
  bool seen, is_header;
} visit;

/* Weaves `header` into the block's chain of headers, which stays ordered by nesting. */
static void add_header(visit *block, visit *header) {
  if (!header || header == block) return;
  while (block->header && block->header != header) {
    visit *outer = block->header;
    if (outer->path_position < header->path_position) {
      block->header = header;
      block = header;
      header = outer;
    } else {
      block = outer;
    }
  }
  block->header = header;
}

static void search(cfg *graph, visit *visits) {
  visit *at = &visits[0];
  *at = (visit){.seen = true, .path_position = 1};
  while (at) {
    const cfg_block *block = &graph->blocks[at - visits];
    if (at->next_successor == block->successor_count) {
      graph->order[graph->order_count++] = (unsigned)(at - visits);
      at->path_position = 0;
      if (at->from) add_header(at->from, at->header);
      at = at->from;
      continue;
    }
    visit *to = &visits[block->successors[at->next_successor++]];
    if (!to->seen) {
      *to = (visit){.seen = true, .from = at, .path_position = at->path_position + 1};
      at = to;
      continue;
    }
    if (to->path_position) to->is_header = true;
    while (to && !to->path_position) to = to->header;
    add_header(at, to);
  }
  for (unsigned low = 0, high = graph->order_count - 1; low < high; low++, high--) {
    unsigned swapped = graph->order[low];
    graph->order[low] = graph->order[high];
    graph->order[high] = swapped;
  }
}

static void find_loops(cfg *graph) {
  g_autofree visit *visits = g_new0(visit, graph->block_count);
  search(graph, visits);
  GArray *loops = g_array_new(FALSE, FALSE, sizeof(cfg_loop));
  for (unsigned i = 0; i < graph->order_count; i++) {
    unsigned b = graph->order[i];
    int around = visits[b].header ? graph->blocks[visits[b].header - visits].loop : NO_LOOP;
    graph->blocks[b].loop = visits[b].is_header ? (int)loops->len : around;
    if (!visits[b].is_header) continue;
    cfg_loop loop = {.header = b, .depth = 1, .parent = around, .innermost = true};
    if (around != NO_LOOP) {
      g_array_index(loops, cfg_loop, around).innermost = false;
      loop.depth += g_array_index(loops, cfg_loop, around).depth;
    }
    g_array_append_val(loops, loop);
  }
  graph->loop_count = loops->len;
  graph->loops = (void *)g_array_free(loops, FALSE);
}
// NOLINTEND(clang-analyzer-core.*, clang-analyzer-security.ArrayBound)

cfg *cfg_new(LLVMValueRef function) {
  cfg *graph = g_new0(cfg, 1);
  graph->block_count = LLVMCountBasicBlocks(function);
  graph->blocks = g_new0(cfg_block, graph->block_count);
  graph->order = g_new(unsigned, graph->block_count);
  graph->ordinals = g_hash_table_new(NULL, NULL);
  find_edges(graph, number_blocks(graph, function));
  find_loops(graph);
  return graph;
}

void cfg_free(cfg *graph) {
  g_free(graph->blocks);
  g_free(graph->loops);
  g_free(graph->order);
  g_free(graph->edges);
  g_hash_table_unref(graph->ordinals);
  g_free(graph);
}

bool cfg_is_header(const cfg *graph, unsigned block) {
  int loop = graph->blocks[block].loop;
  return loop != NO_LOOP && graph->loops[loop].header == block;
}

bool cfg_loop_contains(const cfg *graph, int loop, unsigned block) {
  int around = graph->blocks[block].loop;
  while (around > loop) around = graph->loops[around].parent;
  return around == loop;
}

unsigned cfg_depth(const cfg *graph, unsigned block) {
  int loop = graph->blocks[block].loop;
  return loop == NO_LOOP ? 0 : graph->loops[loop].depth;
}
