/* Terminators, and the stores that feed phis. */
#include "runtime/direct/emitter.h"
#include "runtime/load/constants.h"

#include <stdlib.h>

enum { FEWEST_TABLE_CASES = 4, SPARSEST_TABLE = 8 };
/* Each predecessor searches a phi's list, which is quadratic. */
enum { MOST_PHI_EDGES = 512 };

void emit_jump(emitter *e, int condition, unsigned block) {
  g_array_append_val(e->jumps, ((jump){x86_branch(&e->code, condition), block}));
}

static void go_to(emitter *e, unsigned block) {
  if (block != e->block + 1) emit_jump(e, ALWAYS, block);
}

static void feed_phis(emitter *e, const cfg_block *from) {
  for (unsigned s = 0; s < from->successor_count; s++) {
    LLVMValueRef phi = LLVMGetFirstInstruction(e->shape->graph->blocks[from->successors[s]].ref);
    for (; LLVMIsAPHINode(phi); phi = LLVMGetNextInstruction(phi)) {
      if (decline_if(e, LLVMCountIncoming(phi) > MOST_PHI_EDGES)) return;
      unsigned edge = 0;
      while (LLVMGetIncomingBlock(phi, edge) != from->ref) edge++;
      x86_store(&e->code, value_read(e, LLVMGetIncomingValue(phi, edge), RAX), 64,
                memory_at(RBP, value_incoming_slot(e, phi)));
    }
  }
}

static void emit_branch(emitter *e, const cfg_block *from, LLVMValueRef branch,
                        LLVMValueRef comparison) {
  int code = IF_NOT_EQUAL;
  if (comparison) {
    code = (int)emit_comparison(e, comparison);
  } else {
    int r = value_read(e, LLVMGetCondition(branch), RAX);
    x86(&e->code, OP_TEST_BYTE, 8, r, in_register(r));
  }
  bool inverted = from->successors[0] == e->block + 1;
  emit_jump(e, code ^ inverted, from->successors[inverted]);
  go_to(e, from->successors[!inverted]);
}

/* Jumps by RAX through a table, which is returned for the caller to fill with block ordinals. */
static uintptr_t *emit_table_jump(emitter *e, size_t count, unsigned otherwise) {
  jump_table table = {
      arena_allocate(&e->program->space.tables, count * sizeof(uintptr_t), sizeof(uintptr_t)),
      count};
  if (decline_if(e, !table.entries)) return NULL;
  for (size_t i = 0; i < count; i++) table.entries[i] = otherwise;
  g_array_append_val(e->tables, table);
  x86(&e->code, OP_GROUP_5, 32, DIGIT_JUMP,
      (operand){true, NO_REGISTER, RAX, 3, absolute(table.entries).offset});
  return table.entries;
}

typedef struct {
  int64_t number;
  unsigned block;
} switch_case;

static int by_number(const void *left, const void *right) {
  int64_t a = ((const switch_case *)left)->number, b = ((const switch_case *)right)->number;
  return (a > b) - (a < b);
}

static void apply_to_selector(emitter *e, alu_operation operation, int64_t number) {
  if (fits_32_bits(number)) {
    x86_alu_immediate(&e->code, operation, 64, in_register(RAX), (int32_t)number);
    return;
  }
  x86_move_immediate(&e->code, RCX, number);
  x86_alu(&e->code, operation, 64, RAX, in_register(RCX));
}

static void emit_cases(emitter *e, const switch_case *cases, size_t count, unsigned otherwise) {
  if (count < FEWEST_TABLE_CASES) {
    for (size_t i = 0; i < count; i++) {
      apply_to_selector(e, ALU_CMP, cases[i].number);
      emit_jump(e, IF_EQUAL, cases[i].block);
    }
    emit_jump(e, ALWAYS, otherwise);
    return;
  }
  uint64_t span = (uint64_t)cases[count - 1].number - (uint64_t)cases[0].number;
  if (span < count * SPARSEST_TABLE) {
    apply_to_selector(e, ALU_SUB, cases[0].number);
    apply_to_selector(e, ALU_CMP, (int64_t)span);
    emit_jump(e, IF_ABOVE, otherwise);
    uintptr_t *table = emit_table_jump(e, span + 1, otherwise);
    for (size_t i = 0; table && i < count; i++)
      table[cases[i].number - cases[0].number] = cases[i].block;
    return;
  }
  apply_to_selector(e, ALU_CMP, cases[count / 2].number);
  size_t to_upper_half = x86_branch(&e->code, IF_NOT_LESS);
  emit_cases(e, cases, count / 2, otherwise);
  x86_aim(&e->code, to_upper_half, x86_here(&e->code));
  emit_cases(e, cases + count / 2, count - count / 2, otherwise);
}

static void emit_switch(emitter *e, const cfg_block *from, LLVMValueRef instruction) {
  size_t count = from->successor_count - 1;
  LLVMValueRef selector = LLVMGetOperand(instruction, 0);
  unsigned bits = value_bits(e, selector);
  g_autofree switch_case *cases = g_new0(switch_case, count + 1);
  for (unsigned i = 0; i < count; i++) {
    value_is_constant(e, LLVMGetSwitchCaseValue(instruction, i + 1), &cases[i].number);
    cases[i].block = from->successors[i + 1];
  }
  qsort(cases, count, sizeof *cases, by_number);
  x86_extend(&e->code, RAX, value_read(e, selector, RAX), bits, bits > 1);
  if (!e->unsupported) emit_cases(e, cases, count, from->successors[0]);
}

static void emit_computed_goto(emitter *e, const cfg_block *from, LLVMValueRef instruction) {
  g_autofree uint64_t *numbers = g_new0(uint64_t, from->successor_count + 1);
  uint64_t highest = 0;
  for (unsigned s = 0; s < from->successor_count; s++) {
    numbers[s] = constant_label_number(e->program, LLVMGetSuccessor(instruction, s));
    highest = MAX(highest, numbers[s]);
  }
  value_read_into(e, LLVMGetOperand(instruction, 0), RAX);
  uintptr_t *table = emit_table_jump(e, highest + 1, e->block);
  for (unsigned s = 0; table && s < from->successor_count; s++)
    table[numbers[s]] = from->successors[s];
}

static void give_result(emitter *e, LLVMValueRef result) {
  if (is_pair(result))
    pair_give_result(e, result);
  else
    value_read_into(e, result, is_float(result) ? XMM0 : RAX);
}

void emit_terminator(emitter *e, LLVMValueRef terminator, LLVMValueRef comparison) {
  const cfg_block *from = &e->shape->graph->blocks[e->block];
  feed_phis(e, from);
  switch (LLVMGetInstructionOpcode(terminator)) {
  case LLVMBr:
    if (from->successor_count == 1)
      go_to(e, from->successors[0]);
    else
      emit_branch(e, from, terminator, comparison);
    break;
  case LLVMRet:
    if (LLVMGetNumOperands(terminator)) give_result(e, LLVMGetOperand(terminator, 0));
    emit_return(e);
    break;
  case LLVMSwitch: emit_switch(e, from, terminator); break;
  case LLVMIndirectBr: emit_computed_goto(e, from, terminator); break;
  case LLVMUnreachable: x86_raw(&e->code, TRAP, 2); break;
  default: e->unsupported = true;
  }
}
