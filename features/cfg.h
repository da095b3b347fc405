/* cfg.h: a function's blocks by ordinal, with their edges and loop nest. Ordinals follow the order
 * of the blocks, so the graph of a function also describes any clone of it. Every cycle, reducible
 * or not, passes through a loop's header. */
#pragma once

#include "features/ir.h"

#include <glib.h>

enum { NO_LOOP = -1 };

typedef struct {
  LLVMBasicBlockRef ref;
  const unsigned *successors, *predecessors; /* one for each edge, in the terminator's order */
  unsigned successor_count, predecessor_count;
  int loop; /* the innermost one */
} cfg_block;

typedef struct {
  unsigned header, depth; /* depth counts from 1 */
  int parent;             /* comes earlier in the list */
  bool innermost;
} cfg_loop;

typedef struct {
  cfg_block *blocks;
  cfg_loop *loops;
  unsigned *order; /* the reachable blocks, in reverse postorder */
  unsigned block_count, loop_count, order_count;
  unsigned *edges;
  GHashTable *ordinals;
} cfg;

cfg *cfg_new(LLVMValueRef function);
void cfg_free(cfg *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cfg, cfg_free)

unsigned cfg_ordinal(const cfg *graph, LLVMBasicBlockRef block);
bool cfg_is_header(const cfg *graph, unsigned block);
bool cfg_loop_contains(const cfg *graph, int loop, unsigned block);
unsigned cfg_depth(const cfg *graph, unsigned block);
