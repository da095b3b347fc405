#include "runtime/extract/frame.h"

#include "runtime/extract/crossings.h"

static unsigned ordinal_of(const frame *f, LLVMBasicBlockRef block) {
  return GPOINTER_TO_UINT(g_hash_table_lookup(f->ordinals, block));
}

unsigned frame_block_of(const frame *f, LLVMValueRef instruction) {
  return ordinal_of(f, LLVMGetInstructionParent(instruction));
}

static LLVMValueRef add_local(copy *c, frame *f, LLVMTypeRef type) {
  LLVMValueRef after = f->locals->len ? LLVMGetNextInstruction(f->locals->pdata[f->locals->len - 1])
                                      : LLVMGetFirstInstruction(c->blocks[0]);
  unit_build_before(c->unit, after);
  LLVMValueRef local = LLVMBuildAlloca(c->unit->builder, type, "");
  g_ptr_array_add(f->locals, local);
  return local;
}

static void adopt_local(copy *c, frame *f, LLVMValueRef local) {
  LLVMValueRef after = LLVMGetNextInstruction(f->locals->pdata[f->locals->len - 1]);
  if (local != after) {
    LLVMInstructionRemoveFromParent(local);
    unit_build_before(c->unit, after);
    LLVMInsertIntoBuilder(c->unit->builder, local);
  }
  g_ptr_array_add(f->locals, local);
}

static bool demote_phi(copy *c, frame *f, LLVMValueRef source, LLVMValueRef phi) {
  unit *u = c->unit;
  unsigned count = LLVMCountIncoming(phi);
  for (unsigned i = 0; i < count; i++)
    if (LLVMGetIncomingValue(phi, i) == LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(phi, i)))
      return false;
  LLVMValueRef local = add_local(c, f, LLVMTypeOf(phi));
  for (unsigned i = 0; i < count; i++) {
    unit_build_before(u, LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(phi, i)));
    LLVMBuildStore(u->builder, LLVMGetIncomingValue(phi, i), local);
  }
  unit_build_at_start(u, LLVMGetInstructionParent(phi));
  LLVMValueRef loaded = LLVMBuildLoad2(u->builder, LLVMTypeOf(phi), local, "");
  g_hash_table_insert(c->values, source, loaded);
  LLVMReplaceAllUsesWith(phi, loaded);
  LLVMInstructionEraseFromParent(phi);
  return true;
}

/* Points the builder at the first place where the value exists, if that is on its own side. */
static bool build_after(copy *c, const frame *f, LLVMValueRef value, unsigned block) {
  if (LLVMIsAArgument(value)) {
    unit_build_before(c->unit, LLVMGetNextInstruction(f->locals->pdata[f->locals->len - 1]));
  } else if (LLVMIsATerminatorInst(value)) {
    unsigned next = c->shape->graph->blocks[block].successors[0];
    if (c->shape->graph->blocks[next].predecessor_count != 1 ||
        !crossings_together(c->shape, block, next))
      return false;
    unit_build_at_start(c->unit, c->blocks[next]);
  } else if (LLVMIsAPHINode(value)) {
    unit_build_at_start(c->unit, c->blocks[block]);
  } else {
    unit_build_before(c->unit, LLVMGetNextInstruction(value));
  }
  return true;
}

static void reload_in(unit *u, LLVMValueRef user, LLVMValueRef value, LLVMValueRef local) {
  LLVMValueRef loaded = NULL;
  unsigned count = (unsigned)LLVMGetNumOperands(user);
  for (unsigned i = 0; i < count; i++) {
    if (LLVMGetOperand(user, i) != value) continue;
    LLVMBasicBlockRef from = LLVMIsAPHINode(user) ? LLVMGetIncomingBlock(user, i) : NULL;
    unit_build_before(u, from ? LLVMGetBasicBlockTerminator(from) : user);
    loaded = LLVMBuildLoad2(u->builder, LLVMTypeOf(value), local, "");
    for (unsigned j = i; j < count; j++)
      if (LLVMGetOperand(user, j) == value && (!from || LLVMGetIncomingBlock(user, j) == from))
        LLVMSetOperand(user, j, loaded);
  }
}

static bool demote_value(copy *c, frame *f, LLVMValueRef value, unsigned block) {
  g_autoptr(GPtrArray) users = g_ptr_array_new();
  FOR_EACH_USE (use, value) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMGetInstructionParent(user) != c->blocks[block] &&
        !crossings_together(c->shape, block, frame_block_of(f, user)))
      g_ptr_array_add(users, user);
  }
  if (LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMTokenTypeKind) return false;
  LLVMValueRef local = add_local(c, f, LLVMTypeOf(value));
  if (!build_after(c, f, value, block)) return false;
  LLVMBuildStore(c->unit->builder, value, local);
  for (unsigned i = 0; i < users->len; i++) reload_in(c->unit, users->pdata[i], value, local);
  return true;
}

static bool add_crossing(copy *c, frame *f, const crossing *local) {
  LLVMValueRef value = g_hash_table_lookup(c->values, local->value);
  switch (local->kind) {
  case CROSSING_ANCHOR: add_local(c, f, c->unit->i8); break;
  case CROSSING_ALLOCA: adopt_local(c, f, value); break;
  case CROSSING_RESULT:
    f->result = add_local(c, f, LLVMGetReturnType(LLVMGlobalGetValueType(c->function)));
    break;
  case CROSSING_PHI: return demote_phi(c, f, local->value, value);
  case CROSSING_VALUE: return demote_value(c, f, value, local->block);
  }
  return true;
}

bool frame_prepare(copy *c, frame *f) {
  *f = (frame){.locals = g_ptr_array_new(), .ordinals = g_hash_table_new(NULL, NULL)};
  for (unsigned b = 0; b < c->shape->graph->block_count; b++)
    g_hash_table_insert(f->ordinals, c->blocks[b], GUINT_TO_POINTER(b));
  g_autoptr(GArray) crossings = crossings_new(c->shape, c->source->value);
  for (unsigned i = 0; i < crossings->len; i++)
    if (!add_crossing(c, f, &g_array_index(crossings, crossing, i))) return false;
  return true;
}

void frame_clear(frame *f) {
  g_clear_pointer(&f->locals, g_ptr_array_unref);
  g_clear_pointer(&f->ordinals, g_hash_table_unref);
}
