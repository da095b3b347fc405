#include "runtime/extract/locals.h"

enum { LARGEST_COPIED_BYTES = 256, LARGEST_DOUBLED_FRAME_BYTES = 4096 };

typedef enum {
  ACCESS_READ,
  ACCESS_PARTIAL_WRITE,
  ACCESS_WRITE,
  ACCESS_START,
  ACCESS_END,
  ACCESS_ESCAPE
} access_kind;

typedef struct {
  unsigned block, position;
  access_kind kind;
} local_access;

typedef struct {
  const copy *copy;
  const frame *frame;
  const region *region;
  GHashTable *positions; /* instruction -> its place in the function */
  GArray *accesses;      /* of the local in hand */
  GArray *work;
  unsigned stamp;            /* differs for each local */
  unsigned *live, *stops_at; /* by block: equal to the stamp for yes */
} analysis;

static access_kind kind_of(LLVMValueRef user, LLVMValueRef address) {
  if (LLVMIsALoadInst(user)) return LLVMGetVolatile(user) ? ACCESS_ESCAPE : ACCESS_READ;
  if (LLVMIsAStoreInst(user)) {
    LLVMValueRef value = LLVMGetOperand(user, 0);
    if (value == address || LLVMGetVolatile(user)) return ACCESS_ESCAPE;
    bool whole = LLVMIsAAllocaInst(address) && LLVMGetAllocatedType(address) == LLVMTypeOf(value);
    return whole ? ACCESS_WRITE : ACCESS_PARTIAL_WRITE;
  }
  const char *intrinsic = ir_intrinsic(user);
  if (g_str_has_prefix(intrinsic, "lifetime.start")) return ACCESS_START;
  if (g_str_has_prefix(intrinsic, "lifetime.end")) return ACCESS_END;
  /* A partial write keeps the rest of the value, so it counts as a read too. */
  if (LLVMIsAMemIntrinsic(user))
    return LLVMGetOperand(user, 0) == address ? ACCESS_PARTIAL_WRITE : ACCESS_READ;
  return ACCESS_ESCAPE;
}

static void gather_accesses(analysis *a, LLVMValueRef address) {
  FOR_EACH_USE (use, address) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsAGetElementPtrInst(user)) {
      gather_accesses(a, user);
      continue;
    }
    local_access found = {frame_block_of(a->frame, user),
                          GPOINTER_TO_UINT(g_hash_table_lookup(a->positions, user)),
                          kind_of(user, address)};
    g_array_append_val(a->accesses, found);
  }
}

static int by_position(const void *left, const void *right) {
  unsigned a = ((const local_access *)left)->position, b = ((const local_access *)right)->position;
  return (a > b) - (a < b);
}

static void mark_live(analysis *a, unsigned block) {
  if (a->live[block] == a->stamp) return;
  a->live[block] = a->stamp;
  g_array_append_val(a->work, block);
}

static unsigned take_work(analysis *a) {
  unsigned block = region_item(a->work, a->work->len - 1);
  g_array_set_size(a->work, a->work->len - 1);
  return block;
}

/* Marks the blocks at whose start the local's value may still be read. */
static void mark_readable(analysis *a) {
  const local_access *all = (const local_access *)(void *)a->accesses->data;
  for (unsigned i = 0; i < a->accesses->len; i++) {
    if (i && all[i].block == all[i - 1].block) continue;
    if (all[i].kind <= ACCESS_PARTIAL_WRITE)
      mark_live(a, all[i].block);
    else
      a->stops_at[all[i].block] = a->stamp;
  }
  while (a->work->len) {
    const cfg_block *block = &a->copy->shape->graph->blocks[take_work(a)];
    for (unsigned i = 0; i < block->predecessor_count; i++)
      if (a->stops_at[block->predecessors[i]] != a->stamp) mark_live(a, block->predecessors[i]);
  }
}

static void mark_successors(analysis *a, unsigned b) {
  const cfg_block *block = &a->copy->shape->graph->blocks[b];
  for (unsigned i = 0; i < block->successor_count; i++) mark_live(a, block->successors[i]);
}

/* Marks the blocks that start within the local's lifetime; false if it has no markers. */
static bool mark_alive(analysis *a) {
  const local_access *all = (const local_access *)(void *)a->accesses->data;
  bool marked = false;
  for (unsigned i = a->accesses->len; i-- > 0;) {
    if (all[i].kind != ACCESS_START && all[i].kind != ACCESS_END) continue;
    marked |= all[i].kind == ACCESS_START;
    if (a->stops_at[all[i].block] == a->stamp) continue;
    a->stops_at[all[i].block] = a->stamp;
    if (all[i].kind == ACCESS_START) mark_successors(a, all[i].block);
  }
  while (a->work->len) {
    unsigned block = take_work(a);
    if (a->stops_at[block] != a->stamp) mark_successors(a, block);
  }
  return marked;
}

static bool is_small(const program *p, LLVMValueRef local) {
  return LLVMConstIntGetZExtValue(LLVMGetOperand(local, 0)) == 1 &&
         LLVMABISizeOfType(p->layout, LLVMGetAllocatedType(local)) <= LARGEST_COPIED_BYTES;
}

static bool is_used_in_region(const analysis *a, LLVMValueRef local) {
  FOR_EACH_USE (use, local)
    if (region_contains(a->region, frame_block_of(a->frame, LLVMGetUser(use)))) return true;
  return false;
}

/* An address computed from the local may reach the region through another local: that is a store
 * of the address, and so an escape. */
static local_use analyse(analysis *a, LLVMValueRef local) {
  local_use use = {.home = LOCAL_UNUSED};
  if (!is_used_in_region(a, local)) return use;
  use.home = LOCAL_IN_PLACE;
  if (a->copy->shape->returns_twice) return use;
  g_array_set_size(a->accesses, 0);
  gather_accesses(a, local);
  g_array_sort(a->accesses, by_position);
  bool pinned = !is_small(a->copy->unit->program, local), used_outside = false;
  for (unsigned i = 0; i < a->accesses->len; i++) {
    const local_access *found = &g_array_index(a->accesses, local_access, i);
    pinned |= found->kind == ACCESS_ESCAPE;
    used_outside |= !region_contains(a->region, found->block);
    use.written |= found->kind != ACCESS_READ && region_contains(a->region, found->block);
  }
  /* Optimised IR takes a local's address even outside its lifetime. */
  if (pinned && used_outside) return use;
  a->stamp++;
  if (!pinned)
    mark_readable(a);
  else if (!mark_alive(a) || a->copy->shape->frame_bytes > LARGEST_DOUBLED_FRAME_BYTES)
    return use;
  const GArray *exits = a->region->exits;
  bool crosses = use.live_on_entry = a->live[a->region->header] == a->stamp;
  use.live_at_exit = g_new(bool, exits->len + 1);
  for (unsigned i = 0; i < exits->len; i++)
    crosses |= use.live_at_exit[i] = a->live[region_item(exits, i)] == a->stamp;
  if (!pinned || !crosses) use.home = LOCAL_COPIED;
  return use;
}

static void local_use_clear(void *use) { g_free(((local_use *)use)->live_at_exit); }

GArray *locals_analyse(const copy *c, const frame *f, const region *r) {
  unsigned block_count = c->shape->graph->block_count, position = 0;
  g_autoptr(GHashTable) positions = g_hash_table_new(NULL, NULL);
  g_autoptr(GArray) accesses = g_array_new(FALSE, FALSE, sizeof(local_access));
  g_autoptr(GArray) work = g_array_new(FALSE, FALSE, sizeof(unsigned));
  g_autofree unsigned *stamps = g_new0(unsigned, 2 * (size_t)block_count);
  for (unsigned b = 0; b < block_count; b++)
    FOR_EACH_INSTRUCTION (instruction, c->blocks[b]) {
      position++;
      g_hash_table_insert(positions, instruction, GUINT_TO_POINTER(position));
    }
  analysis a = {c, f, r, positions, accesses, work, 0, stamps, stamps + block_count};
  GArray *uses = g_array_sized_new(FALSE, FALSE, sizeof(local_use), f->locals->len);
  g_array_set_clear_func(uses, local_use_clear);
  for (unsigned i = 0; i < f->locals->len; i++) {
    local_use use = analyse(&a, f->locals->pdata[i]);
    g_array_append_val(uses, use);
  }
  return uses;
}
