#include "runtime/extract/promote.h"

#include "runtime/extract/counts.h"
#include "runtime/extract/weights.h"

static bool starts_with_phi(LLVMBasicBlockRef block) {
  return LLVMIsAPHINode(LLVMGetFirstInstruction(block));
}

symbol *promote_target(copy *c, const call_site *site) {
  program *p = c->unit->program;
  const uint32_t *counters = counters_of(p, c->source);
  symbol *target =
      counters
          ? program_function_at(p, counters_usual_target(c->shape, counters, site->indirect_site))
          : NULL;
  if (!target || LLVMGlobalGetValueType(target->value) != LLVMGetCalledFunctionType(site->call) ||
      LLVMGetFunctionCallConv(target->value) != LLVMGetInstructionCallConv(site->call))
    return NULL;
  bool feeds_phis =
      LLVMIsAInvokeInst(site->call) && (starts_with_phi(LLVMGetNormalDest(site->call)) ||
                                        starts_with_phi(LLVMGetUnwindDest(site->call)));
  return feeds_phis ? NULL : target;
}

static void move_to_builder(unit *u, LLVMValueRef instruction) {
  LLVMInstructionRemoveFromParent(instruction);
  LLVMInsertIntoBuilder(u->builder, instruction);
}

/* Moves what precedes the call to a new block. That way round, no phi's incoming block changes. */
static LLVMBasicBlockRef split_before(unit *u, LLVMValueRef call) {
  LLVMBasicBlockRef block = LLVMGetInstructionParent(call);
  LLVMBasicBlockRef head = LLVMInsertBasicBlockInContext(u->program->context, block, "");
  for (LLVMUseRef use; (use = LLVMGetFirstUse(LLVMBasicBlockAsValue(block)));) {
    LLVMValueRef branch = LLVMGetUser(use);
    for (unsigned e = 0, n = LLVMGetNumSuccessors(branch); e < n; e++)
      if (LLVMGetSuccessor(branch, e) == block) LLVMSetSuccessor(branch, e, head);
  }
  unit_build_at_end(u, head);
  while (LLVMGetFirstInstruction(block) != call) move_to_builder(u, LLVMGetFirstInstruction(block));
  return head;
}

LLVMValueRef promote_call(unit *u, LLVMValueRef call, const symbol *target) {
  LLVMContextRef context = u->program->context;
  LLVMBasicBlockRef join = LLVMGetInstructionParent(call), head = split_before(u, call);
  LLVMBasicBlockRef sides[] = {LLVMInsertBasicBlockInContext(context, join, ""),
                               LLVMInsertBasicBlockInContext(context, join, "")};
  LLVMValueRef calls[] = {LLVMInstructionClone(call), call};
  LLVMValueRef stub = unit_constant(u, target->value, NULL);
  unit_build_at_end(u, head);
  LLVMValueRef usual = LLVMBuildICmp(u->builder, LLVMIntEQ, LLVMGetCalledValue(call), stub, "");
  weights_set(u, LLVMBuildCondBr(u->builder, usual, sides[0], sides[1]), (const double[]){8, 1}, 2);

  LLVMInstructionRemoveFromParent(call);
  bool invokes = LLVMIsAInvokeInst(call);
  if (invokes) {
    unit_build_at_end(u, join);
    LLVMBuildBr(u->builder, LLVMGetNormalDest(call));
  }
  for (unsigned i = 0; i < 2; i++) {
    unit_build_at_end(u, sides[i]);
    LLVMInsertIntoBuilder(u->builder, calls[i]);
    if (invokes)
      LLVMSetNormalDest(calls[i], join);
    else
      LLVMBuildBr(u->builder, join);
  }
  if (LLVMGetFirstUse(call)) {
    unit_build_at_start(u, join);
    LLVMValueRef result = LLVMBuildPhi(u->builder, LLVMTypeOf(call), "");
    LLVMReplaceAllUsesWith(call, result);
    LLVMAddIncoming(result, calls, sides, 2);
  }
  return calls[0];
}
