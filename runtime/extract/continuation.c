#include "runtime/extract/continuation.h"

#include "runtime/extract/attributes.h"
#include "runtime/extract/locals.h"
#include "runtime/extract/weights.h"

typedef struct {
  copy *copy;
  unit *unit;
  const region *region;
  frame frame;
  GArray *uses;           /* of local_use */
  LLVMValueRef *in_frame; /* each used local's address in the baseline frame */
  LLVMValueRef function;
} continuation;

static LLVMBasicBlockRef add_block(continuation *k) {
  LLVMBasicBlockRef block =
      LLVMAppendBasicBlockInContext(k->unit->program->context, k->function, "");
  unit_build_at_end(k->unit, block);
  return block;
}

static void move_value(unit *u, LLVMValueRef local, LLVMValueRef from, LLVMValueRef to) {
  LLVMTypeRef type = LLVMGetAllocatedType(local);
  unsigned alignment = LLVMGetAlignment(local);
  LLVMTypeKind kind = LLVMGetTypeKind(type);
  /* Padding may hold a union's other members, and memcpy keeps it. */
  if (kind == LLVMStructTypeKind || kind == LLVMArrayTypeKind || kind == LLVMX86_FP80TypeKind) {
    LLVMValueRef size = LLVMConstInt(u->i64, LLVMABISizeOfType(u->program->layout, type), false);
    LLVMBuildMemCpy(u->builder, to, alignment, from, alignment, size);
    return;
  }
  LLVMValueRef value = LLVMBuildLoad2(u->builder, type, from, "");
  LLVMSetAlignment(value, alignment);
  LLVMSetAlignment(LLVMBuildStore(u->builder, value, to), alignment);
}

static void drop_lifetime_markers(LLVMValueRef local) {
  for (LLVMUseRef use = LLVMGetFirstUse(local), next; use; use = next) {
    next = LLVMGetNextUse(use);
    if (g_str_has_prefix(ir_intrinsic(LLVMGetUser(use)), "lifetime."))
      LLVMInstructionEraseFromParent(LLVMGetUser(use));
  }
}

static void take_over_locals(continuation *k, const int32_t *frame_offsets) {
  unit *u = k->unit;
  LLVMValueRef anchor = LLVMGetParam(k->function, 0);
  for (unsigned i = 0; i < k->uses->len; i++) {
    const local_use *use = &g_array_index(k->uses, local_use, i);
    LLVMValueRef local = k->frame.locals->pdata[i];
    if (use->home == LOCAL_UNUSED && local != k->frame.result) continue;
    LLVMValueRef offset = LLVMConstInt(u->i64, (uint64_t)frame_offsets[i], true);
    k->in_frame[i] = LLVMBuildGEP2(u->builder, u->i8, anchor, &offset, 1, "");
    if (local == k->frame.result) {
      k->frame.result = k->in_frame[i];
    } else if (use->home == LOCAL_IN_PLACE) {
      drop_lifetime_markers(local);
      LLVMReplaceAllUsesWith(local, k->in_frame[i]);
    } else {
      LLVMInstructionRemoveFromParent(local);
      LLVMInsertIntoBuilder(u->builder, local);
      if (!use->live_on_entry) continue;
      drop_lifetime_markers(local);
      move_value(u, local, k->in_frame[i], local);
    }
  }
}

/* `exit_index` is NULL for the way back to the loop's own body. */
static LLVMBasicBlockRef add_exit(continuation *k, const unsigned *exit_index) {
  LLVMBasicBlockRef block = add_block(k);
  for (unsigned i = 0; i < k->uses->len; i++) {
    const local_use *use = &g_array_index(k->uses, local_use, i);
    if (use->home != LOCAL_COPIED || !use->written) continue;
    LLVMValueRef local = k->frame.locals->pdata[i];
    if (exit_index ? use->live_at_exit[*exit_index] : use->live_on_entry)
      move_value(k->unit, local, local, k->in_frame[i]);
  }
  unsigned code = exit_index ? EXIT_FIRST_BLOCK + *exit_index : EXIT_TO_BODY;
  LLVMBuildRet(k->unit->builder, LLVMConstInt(k->unit->i32, code, false));
  return block;
}

static LLVMBasicBlockRef add_poll(continuation *k) {
  unit *u = k->unit;
  LLVMBasicBlockRef leave = add_exit(k, NULL), poll = add_block(k);
  LLVMValueRef wanted = LLVMBuildLoad2(u->builder, u->pointer, LLVMGetParam(k->function, 1), "");
  LLVMSetVolatile(wanted, true);
  LLVMValueRef same = LLVMBuildICmp(u->builder, LLVMIntEQ, wanted, k->function, "");
  LLVMValueRef branch =
      LLVMBuildCondBr(u->builder, same, k->copy->blocks[k->region->header], leave);
  weights_set(u, branch, (const double[]){1e6, 1}, 2);
  return poll;
}

static void return_through_frame(continuation *k, LLVMValueRef ret) {
  unit_build_before(k->unit, ret);
  if (LLVMGetNumOperands(ret))
    LLVMBuildStore(k->unit->builder, LLVMGetOperand(ret, 0), k->frame.result);
  LLVMBuildRet(k->unit->builder, LLVMConstInt(k->unit->i32, EXIT_BY_RETURN, false));
  LLVMInstructionEraseFromParent(ret);
}

/* A stack pointer that the baseline saved lies above this frame, which must survive. */
static void clamp_stack_restores(unit *u, LLVMBasicBlockRef block, LLVMValueRef highest) {
  FOR_EACH_INSTRUCTION (instruction, block) {
    if (!g_str_has_prefix(ir_intrinsic(instruction), "stackrestore")) continue;
    unit_build_before(u, instruction);
    LLVMValueRef saved = LLVMGetOperand(instruction, 0);
    LLVMValueRef ours = LLVMBuildICmp(u->builder, LLVMIntULT, saved, highest, "");
    LLVMSetOperand(instruction, 0, LLVMBuildSelect(u->builder, ours, saved, highest, ""));
  }
}

static void take_over_blocks(continuation *k, GHashTable *redirections, LLVMValueRef stack_top) {
  const cfg *graph = k->copy->shape->graph;
  for (unsigned b = 0; b < graph->block_count; b++) {
    if (!region_contains(k->region, b)) continue;
    LLVMBasicBlockRef block = k->copy->blocks[b];
    LLVMRemoveBasicBlockFromParent(block);
    LLVMAppendExistingBasicBlock(k->function, block);
    if (stack_top) clamp_stack_restores(k->unit, block, stack_top);
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
    if (LLVMIsAReturnInst(terminator)) return_through_frame(k, terminator);
    for (unsigned e = 0; e < graph->blocks[b].successor_count; e++) {
      LLVMBasicBlockRef to = g_hash_table_lookup(redirections, LLVMGetSuccessor(terminator, e));
      if (to) LLVMSetSuccessor(terminator, e, to);
    }
  }
}

static LLVMValueRef declare(copy *c) {
  unit *u = c->unit;
  g_autofree char *name = g_strdup(ir_name(c->function));
  LLVMSetValueName2(c->function, "", 0);
  LLVMTypeRef type = LLVMFunctionType(u->i32, (LLVMTypeRef[]){u->pointer, u->pointer}, 2, false);
  LLVMValueRef function = LLVMAddFunction(u->module, name, type);
  LLVMSetVisibility(function, LLVMHiddenVisibility);
  attributes_inherit(c->function, function);
  if (LLVMHasPersonalityFn(c->function))
    LLVMSetPersonalityFn(function, LLVMGetPersonalityFn(c->function));
  if (u->lines) LLVMSetSubprogram(function, LLVMGetSubprogram(c->function));
  return function;
}

bool continuation_make(copy *c, const region *r, const int32_t *frame_offsets, bool replaceable) {
  g_auto(frame) prepared = {0};
  if (!frame_prepare(c, &prepared)) return false;
  unit *u = c->unit;
  g_autoptr(GArray) uses = locals_analyse(c, &prepared, r);
  g_autofree LLVMValueRef *in_frame = g_new0(LLVMValueRef, uses->len);
  continuation k = {c, u, r, prepared, uses, in_frame, declare(c)};

  add_block(&k);
  take_over_locals(&k, frame_offsets);
  LLVMValueRef stack_top = c->shape->loops_own_frame
                               ? unit_call_intrinsic(u, "llvm.stacksave", u->pointer, NULL, 0)
                               : NULL;
  LLVMBuildBr(u->builder, c->blocks[r->header]);
  g_autoptr(GHashTable) redirections = g_hash_table_new(NULL, NULL);
  for (unsigned i = 0; i < r->exits->len; i++)
    g_hash_table_insert(redirections, c->blocks[region_item(r->exits, i)], add_exit(&k, &i));
  /* What a region made in its own frame would not survive a return to the baseline. */
  if (replaceable && !c->shape->loops_own_frame)
    g_hash_table_insert(redirections, c->blocks[r->header], add_poll(&k));
  take_over_blocks(&k, redirections, stack_top);
  LLVMDeleteFunction(c->function);
  c->function = k.function;
  return true;
}
