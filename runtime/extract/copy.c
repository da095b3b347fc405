#include "runtime/extract/copy.h"

#include "passes/rebuild.h"
#include "runtime/extract/aliases.h"
#include "runtime/extract/attributes.h"
#include "runtime/extract/lines.h"
#include "runtime/load/constants.h"

#include <string.h>

typedef struct {
  copy *copy;
  GPtrArray *pairs; /* each instruction, then its copy */
  unsigned indirect_sites;
} cloner;

static unsigned label_numbers_kind(const unit *u) {
  return LLVMGetMDKindIDInContext(u->program->context, "jitune.labels", strlen("jitune.labels"));
}

static void note_label_numbers(unit *u, LLVMValueRef source, LLVMValueRef jump) {
  unsigned count = LLVMGetNumSuccessors(source);
  g_autofree LLVMValueRef *numbers = g_new(LLVMValueRef, count);
  for (unsigned i = 0; i < count; i++)
    numbers[i] =
        LLVMConstInt(u->i64, constant_label_number(u->program, LLVMGetSuccessor(source, i)), false);
  LLVMMetadataRef list = LLVMValueAsMetadata(LLVMConstArray2(u->i64, numbers, count));
  LLVMContextRef context = u->program->context;
  LLVMSetMetadata(jump, label_numbers_kind(u),
                  LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, &list, 1)));
}

static void resolve_jump(unit *u, LLVMValueRef function, LLVMValueRef jump) {
  LLVMValueRef numbers = LLVMGetOperand(LLVMGetMetadata(jump, label_numbers_kind(u)), 0);
  g_autoptr(GPtrArray) labels = g_ptr_array_new();
  for (unsigned i = 0; i < LLVMGetNumSuccessors(jump); i++) {
    uint64_t number = LLVMConstIntGetZExtValue(LLVMGetAggregateElement(numbers, i));
    while (labels->len <= number) g_ptr_array_add(labels, LLVMConstNull(u->pointer));
    labels->pdata[number] = LLVMBlockAddress(function, LLVMGetSuccessor(jump, i));
  }
  LLVMValueRef initial = LLVMConstArray2(u->pointer, (LLVMValueRef *)labels->pdata, labels->len);
  LLVMValueRef table = LLVMAddGlobal(u->module, LLVMTypeOf(initial), "jt.labels");
  LLVMSetInitializer(table, initial);
  LLVMSetGlobalConstant(table, true);
  LLVMSetLinkage(table, LLVMPrivateLinkage);
  unit_build_before(u, jump);
  LLVMValueRef number = LLVMBuildPtrToInt(u->builder, LLVMGetOperand(jump, 0), u->i64, "");
  LLVMValueRef entry = LLVMBuildInBoundsGEP2(u->builder, u->pointer, table, &number, 1, "");
  LLVMSetOperand(jump, 0, LLVMBuildLoad2(u->builder, u->pointer, entry, ""));
  LLVMSetMetadata(jump, label_numbers_kind(u), NULL);
}

void copy_resolve_labels(unit *u, LLVMValueRef function) {
  FOR_EACH_BLOCK (block, function)
    if (LLVMIsAIndirectBrInst(LLVMGetBasicBlockTerminator(block)))
      resolve_jump(u, function, LLVMGetBasicBlockTerminator(block));
}

static void note_call(cloner *c, unsigned block, LLVMValueRef source, LLVMValueRef call) {
  call_site site = {call, block, shape_callee(c->copy->unit->program, source), c->indirect_sites};
  if (ir_is_indirect_call(source))
    c->indirect_sites++;
  else if (!site.callee)
    return;
  g_array_append_val(c->copy->calls, site);
}

static void clone_instruction(cloner *c, unsigned block, LLVMValueRef source) {
  unit *u = c->copy->unit;
  const char *intrinsic = ir_intrinsic(source);
  if (!u->optimised && g_str_has_prefix(intrinsic, "lifetime.")) return;
  LLVMValueRef clone = NULL;
  if (g_str_has_prefix(intrinsic, "threadlocal.address")) {
    /* A placeholder, whose operand becomes the address. */
    clone = LLVMBuildFreeze(u->builder, LLVMGetOperand(source, 0), "");
  } else {
    clone = rebuild_instruction(u->builder, source);
    if (!*intrinsic && ir_is_call(source)) note_call(c, block, source, clone);
    if (LLVMIsAIndirectBrInst(source)) note_label_numbers(u, source, clone);
  }
  if (u->lines) lines_locate(u, source, clone);
  g_hash_table_insert(c->copy->values, source, clone);
  g_ptr_array_add(c->pairs, source);
  g_ptr_array_add(c->pairs, clone);
}

static LLVMBasicBlockRef map_block(const cloner *c, LLVMBasicBlockRef source) {
  return c->copy->blocks[cfg_ordinal(c->copy->shape->graph, source)];
}

static LLVMValueRef map_value(cloner *c, LLVMValueRef value, LLVMValueRef user) {
  switch (LLVMGetValueKind(value)) {
  case LLVMInstructionValueKind:
  case LLVMArgumentValueKind: return g_hash_table_lookup(c->copy->values, value);
  case LLVMBasicBlockValueKind:
    return LLVMBasicBlockAsValue(map_block(c, LLVMValueAsBasicBlock(value)));
  case LLVMConstantIntValueKind:
  case LLVMMetadataAsValueValueKind:
  case LLVMInlineAsmValueKind: return value;
  default: return unit_constant(c->copy->unit, value, user);
  }
}

static void fill_phi(cloner *c, LLVMValueRef source, LLVMValueRef phi) {
  for (unsigned i = 0, n = LLVMCountIncoming(source); i < n; i++) {
    LLVMBasicBlockRef from = map_block(c, LLVMGetIncomingBlock(source, i));
    LLVMValueRef incoming = LLVMGetIncomingValue(source, i);
    LLVMValueRef value = map_value(c, incoming, LLVMGetBasicBlockTerminator(from));
    /* Edges from one block must bring one value, even if it is a thread-local's address. */
    for (unsigned same = 0; LLVMIsConstant(incoming) && !LLVMIsConstant(value) && same < i; same++)
      if (LLVMGetIncomingBlock(phi, same) == from) value = LLVMGetIncomingValue(phi, same);
    LLVMAddIncoming(phi, &value, &from, 1);
  }
}

static void map_operands(cloner *c) {
  g_autoptr(GPtrArray) addresses = g_ptr_array_new();
  for (unsigned i = 0; i < c->pairs->len; i += 2) {
    LLVMValueRef source = c->pairs->pdata[i], clone = c->pairs->pdata[i + 1];
    if (LLVMIsAPHINode(source)) {
      fill_phi(c, source, clone);
      continue;
    }
    for (unsigned o = 0, n = (unsigned)LLVMGetNumOperands(clone); o < n; o++) {
      LLVMValueRef operand = LLVMGetOperand(clone, o), mapped = map_value(c, operand, clone);
      if (mapped != operand) LLVMSetOperand(clone, o, mapped);
    }
    if (LLVMIsAFreezeInst(clone) && !LLVMIsAFreezeInst(source)) g_ptr_array_add(addresses, source);
  }
  for (unsigned i = 0; i < addresses->len; i++) {
    LLVMValueRef placeholder = g_hash_table_lookup(c->copy->values, addresses->pdata[i]);
    LLVMValueRef address = LLVMGetOperand(placeholder, 0);
    if (LLVMIsConstant(address)) continue;
    g_hash_table_insert(c->copy->values, addresses->pdata[i], address);
    LLVMReplaceAllUsesWith(placeholder, address);
    LLVMInstructionEraseFromParent(placeholder);
  }
}

copy *copy_new(unit *u, symbol *function, const char *name) {
  const shape *s = shape_of(u->program, function);
  LLVMValueRef source = function->value;
  copy *result = g_new(copy, 1);
  *result = (copy){.unit = u,
                   .source = function,
                   .shape = s,
                   .function = LLVMAddFunction(u->module, name, LLVMGlobalGetValueType(source)),
                   .blocks = g_new(LLVMBasicBlockRef, s->graph->block_count),
                   .values = g_hash_table_new(NULL, NULL),
                   .calls = g_array_new(FALSE, FALSE, sizeof(call_site))};
  u->needs_passes |= s->needs_passes;
  LLVMSetVisibility(result->function, LLVMHiddenVisibility);
  attributes_define(u, source, result->function);
  if (LLVMHasPersonalityFn(source))
    LLVMSetPersonalityFn(result->function, unit_constant(u, LLVMGetPersonalityFn(source), NULL));
  if (u->lines) lines_describe_function(u, source, result->function);

  g_autoptr(GPtrArray) pairs = g_ptr_array_sized_new(2 * s->size);
  cloner c = {result, pairs, 0};
  for (unsigned i = 0, n = LLVMCountParams(source); i < n; i++)
    g_hash_table_insert(result->values, LLVMGetParam(source, i), LLVMGetParam(result->function, i));
  for (unsigned b = 0; b < s->graph->block_count; b++) {
    result->blocks[b] = LLVMAppendBasicBlockInContext(u->program->context, result->function, "");
    unit_build_at_end(u, result->blocks[b]);
    FOR_EACH_INSTRUCTION (instruction, s->graph->blocks[b].ref)
      clone_instruction(&c, b, instruction);
  }
  if (u->optimised) aliases_mark(u, pairs);
  map_operands(&c);
  return result;
}

void copy_free(copy *c) {
  g_free(c->blocks);
  g_hash_table_unref(c->values);
  g_array_unref(c->calls);
  g_free(c);
}
