#include "runtime/extract/charges.h"

#include "runtime/channel.h"

static LLVMValueRef address_of(unit *u, uintptr_t address) {
  return LLVMConstIntToPtr(LLVMConstInt(u->i64, address, false), u->pointer);
}

/* `trips` is NULL outside a loop. */
static void charge(unit *u, const cycle_account *account, LLVMValueRef trips) {
  unsigned count = trips ? 2 : 1;
  LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(u->program->context),
                                      (LLVMTypeRef[]){u->pointer, u->i32}, count, false);
  LLVMBuildCall2(u->builder, type,
                 address_of(u, trips ? (uintptr_t)guest_charge_in_loop : (uintptr_t)guest_charge),
                 (LLVMValueRef[]){address_of(u, (uintptr_t)account), trips}, count, "");
}

static bool leaves_function(LLVMValueRef instruction) {
  if (!ir_is_call(instruction))
    return LLVMIsAReturnInst(instruction) || LLVMIsAResumeInst(instruction);
  return !*ir_intrinsic(instruction) && !LLVMIsAInlineAsm(LLVMGetCalledValue(instruction));
}

static void charge_block(unit *u, LLVMBasicBlockRef block, const cycle_account *account) {
  for (LLVMValueRef i = LLVMGetFirstInstruction(block), next; i; i = next) {
    next = LLVMGetNextInstruction(i);
    if (!leaves_function(i)) continue;
    unit_build_before(u, i);
    charge(u, NULL, NULL);
    /* Nothing may come between a tail call and its return. */
    if (!next || LLVMIsAReturnInst(next)) return;
    unit_build_before(u, next);
    charge(u, account, NULL);
  }
}

void charges_add(copy *c) {
  unit *u = c->unit;
  uint32_t function = program_ordinal(u->program, c->source);
  const cycle_account *account = &the_channel()->functions[function].cycles;
  FOR_EACH_BLOCK (block, c->function) charge_block(u, block, account);
  FOR_EACH_BLOCK (block, c->function) {
    LLVMValueRef invoke = LLVMIsAInvokeInst(LLVMGetBasicBlockTerminator(block));
    for (unsigned e = 0; invoke && e < LLVMGetNumSuccessors(invoke); e++) {
      unit_build_at_start(u, LLVMGetSuccessor(invoke, e));
      charge(u, account, NULL);
    }
  }
  unit_build_at_start(u, c->blocks[0]);
  charge(u, account, NULL);
  for (unsigned l = 0; l < c->shape->graph->loop_count; l++) {
    unit_build_at_start(u, c->blocks[c->shape->graph->loops[l].header]);
    LLVMValueRef counter =
        unit_table(u, NAME_COUNTERS, function, (COUNTER_FIRST_LOOP + l) * sizeof(uint32_t));
    charge(u, account, LLVMBuildLoad2(u->builder, u->i32, counter, ""));
  }
}
