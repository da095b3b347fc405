#include "runtime/extract/crossings.h"

bool crossings_together(const shape *s, unsigned a, unsigned b) {
  return a == b || (!s->loops_own_frame && !s->blocks[a].is_pad && !s->blocks[b].is_pad &&
                    s->graph->blocks[a].loop == s->graph->blocks[b].loop);
}

static bool is_apart(const shape *s, unsigned block, LLVMBasicBlockRef other) {
  return other != s->graph->blocks[block].ref &&
         !crossings_together(s, block, cfg_ordinal(s->graph, other));
}

static bool phis_cross(const shape *s, unsigned b) {
  const cfg_block *block = &s->graph->blocks[b];
  for (unsigned i = 0; i < block->predecessor_count; i++)
    if (!crossings_together(s, b, block->predecessors[i])) return true;
  return cfg_is_header(s->graph, b);
}

/* A phi uses its value at the end of the block that the value comes in from. */
static bool value_crosses(const shape *s, LLVMValueRef value, unsigned block) {
  FOR_EACH_USE (use, value) {
    LLVMValueRef user = LLVMGetUser(use);
    if (!LLVMIsAPHINode(user) && is_apart(s, block, LLVMGetInstructionParent(user))) return true;
    for (unsigned i = 0, n = LLVMIsAPHINode(user) ? LLVMCountIncoming(user) : 0; i < n; i++)
      if (LLVMGetIncomingValue(user, i) == value &&
          is_apart(s, block, LLVMGetIncomingBlock(user, i)))
        return true;
  }
  return false;
}

static void add(GArray *list, crossing_kind kind, LLVMValueRef value, unsigned block) {
  g_array_append_val(list, ((crossing){kind, value, block}));
}

GArray *crossings_new(const shape *s, LLVMValueRef function) {
  const cfg *graph = s->graph;
  GArray *list = g_array_new(FALSE, FALSE, sizeof(crossing));
  add(list, CROSSING_ANCHOR, NULL, 0);
  FOR_EACH_INSTRUCTION (local, graph->blocks[0].ref)
    if (ir_is_static_alloca(local)) add(list, CROSSING_ALLOCA, local, 0);
  if (LLVMGetTypeKind(LLVMGetReturnType(LLVMGlobalGetValueType(function))) != LLVMVoidTypeKind)
    add(list, CROSSING_RESULT, NULL, 0);
  for (unsigned b = 0; b < graph->block_count; b++) {
    LLVMValueRef phi = LLVMGetFirstInstruction(graph->blocks[b].ref);
    if (!LLVMIsAPHINode(phi) || !phis_cross(s, b)) continue;
    for (; LLVMIsAPHINode(phi); phi = LLVMGetNextInstruction(phi)) add(list, CROSSING_PHI, phi, b);
  }
  for (unsigned i = 0, n = LLVMCountParams(function); i < n; i++)
    if (value_crosses(s, LLVMGetParam(function, i), 0))
      add(list, CROSSING_VALUE, LLVMGetParam(function, i), 0);
  for (unsigned b = 0; b < graph->block_count; b++)
    FOR_EACH_INSTRUCTION (value, graph->blocks[b].ref)
      if (!ir_is_static_alloca(value) && value_crosses(s, value, b))
        add(list, CROSSING_VALUE, value, b);
  return list;
}
