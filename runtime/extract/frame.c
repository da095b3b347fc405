#include "runtime/extract/frame.h"

static unsigned ordinal_of(const frame *f, LLVMBasicBlockRef block) {
  return GPOINTER_TO_UINT(g_hash_table_lookup(f->ordinals, block));
}

unsigned frame_block_of(const frame *f, LLVMValueRef instruction) {
  return ordinal_of(f, LLVMGetInstructionParent(instruction));
}

/* Whether every region holds both blocks or neither. */
static bool together(const shape *s, unsigned a, unsigned b) {
  return a == b || (!s->loops_own_frame && !s->blocks[a].is_pad && !s->blocks[b].is_pad &&
                    s->graph->blocks[a].loop == s->graph->blocks[b].loop);
}

static LLVMValueRef add_local(copy *c, frame *f, LLVMTypeRef type) {
  LLVMValueRef after = f->locals->len ? LLVMGetNextInstruction(f->locals->pdata[f->locals->len - 1])
                                      : LLVMGetFirstInstruction(c->blocks[0]);
  unit_build_before(c->unit, after);
  LLVMValueRef local = LLVMBuildAlloca(c->unit->builder, type, "");
  g_ptr_array_add(f->locals, local);
  return local;
}

static void gather_locals(copy *c, frame *f) {
  LLVMValueRef last = add_local(c, f, c->unit->i8);
  for (LLVMValueRef i = LLVMGetNextInstruction(last), next; i; i = next) {
    next = LLVMGetNextInstruction(i);
    if (!ir_is_static_alloca(i)) continue;
    if (LLVMGetPreviousInstruction(i) != last) {
      LLVMInstructionRemoveFromParent(i);
      unit_build_before(c->unit, LLVMGetNextInstruction(last));
      LLVMInsertIntoBuilder(c->unit->builder, i);
    }
    g_ptr_array_add(f->locals, last = i);
  }
}

static bool phi_crosses(const copy *c, const frame *f, LLVMValueRef phi, unsigned block) {
  if (cfg_is_header(c->shape->graph, block)) return true;
  for (unsigned i = 0, n = LLVMCountIncoming(phi); i < n; i++)
    if (!together(c->shape, block, ordinal_of(f, LLVMGetIncomingBlock(phi, i)))) return true;
  return false;
}

static bool demote_phi(copy *c, frame *f, LLVMValueRef phi) {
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
  LLVMReplaceAllUsesWith(phi, LLVMBuildLoad2(u->builder, LLVMTypeOf(phi), local, ""));
  LLVMInstructionEraseFromParent(phi);
  return true;
}

/* Points the builder at the first place where the value exists, if that is on its own side. */
static bool build_after(copy *c, const frame *f, LLVMValueRef value, unsigned block) {
  if (LLVMIsAArgument(value)) {
    unit_build_before(c->unit, LLVMGetNextInstruction(f->locals->pdata[f->locals->len - 1]));
  } else if (LLVMIsATerminatorInst(value)) {
    unsigned next = c->shape->graph->blocks[block].successors[0];
    if (c->shape->graph->blocks[next].predecessor_count != 1 || !together(c->shape, block, next))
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

static bool demote_value(copy *c, frame *f, LLVMValueRef value, unsigned block, GPtrArray *users) {
  g_ptr_array_set_size(users, 0);
  FOR_EACH_USE (use, value) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMGetInstructionParent(user) != c->blocks[block] &&
        !together(c->shape, block, frame_block_of(f, user)))
      g_ptr_array_add(users, user);
  }
  if (!users->len) return true;
  if (LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMTokenTypeKind) return false;
  LLVMValueRef local = add_local(c, f, LLVMTypeOf(value));
  if (!build_after(c, f, value, block)) return false;
  LLVMBuildStore(c->unit->builder, value, local);
  for (unsigned i = 0; i < users->len; i++) reload_in(c->unit, users->pdata[i], value, local);
  return true;
}

bool frame_prepare(copy *c, frame *f) {
  unsigned block_count = c->shape->graph->block_count;
  *f = (frame){.locals = g_ptr_array_new(), .ordinals = g_hash_table_new(NULL, NULL)};
  for (unsigned b = 0; b < block_count; b++)
    g_hash_table_insert(f->ordinals, c->blocks[b], GUINT_TO_POINTER(b));
  gather_locals(c, f);
  LLVMTypeRef result_type = LLVMGetReturnType(LLVMGlobalGetValueType(c->function));
  if (LLVMGetTypeKind(result_type) != LLVMVoidTypeKind) f->result = add_local(c, f, result_type);

  for (unsigned b = 0; b < block_count; b++)
    for (LLVMValueRef phi;
         LLVMIsAPHINode(phi = LLVMGetFirstInstruction(c->blocks[b])) && phi_crosses(c, f, phi, b);)
      if (!demote_phi(c, f, phi)) return false;
  g_autoptr(GPtrArray) users = g_ptr_array_new();
  for (unsigned i = 0, n = LLVMCountParams(c->function); i < n; i++)
    if (!demote_value(c, f, LLVMGetParam(c->function, i), 0, users)) return false;
  for (unsigned b = 0; b < block_count; b++)
    FOR_EACH_INSTRUCTION (value, c->blocks[b])
      if (!ir_is_static_alloca(value) && !demote_value(c, f, value, b, users)) return false;
  return true;
}

void frame_clear(frame *f) {
  g_clear_pointer(&f->locals, g_ptr_array_unref);
  g_clear_pointer(&f->ordinals, g_hash_table_unref);
}
