#include "library/body.h"

#include "features/ir.h"
#include "passes/rebuild.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

bool body_is_complete(LLVMValueRef function) {
  FOR_EACH_BLOCK (block, function)
    if (!LLVMGetBasicBlockTerminator(block)) return false;
  return LLVMGetFirstBasicBlock(function);
}

bool global_is_replaceable(LLVMValueRef global) {
  LLVMLinkage linkage = LLVMGetLinkage(global);
  return linkage == LLVMWeakAnyLinkage || linkage == LLVMLinkOnceAnyLinkage ||
         linkage == LLVMCommonLinkage || linkage == LLVMExternalWeakLinkage;
}

static LLVMAttributeRef *attributes_new(LLVMValueRef function, LLVMAttributeIndex index) {
  LLVMAttributeRef *list =
      g_new0(LLVMAttributeRef, LLVMGetAttributeCountAtIndex(function, index) + 1);
  LLVMGetAttributesAtIndex(function, index, list);
  return list;
}

static bool holds(const LLVMAttributeRef *list, LLVMAttributeRef attribute) {
  while (*list && *list != attribute) list++;
  return *list;
}

static void remove_attribute(LLVMValueRef function, LLVMAttributeIndex index, LLVMAttributeRef a) {
  if (LLVMIsStringAttribute(a)) {
    unsigned length = 0;
    const char *kind = LLVMGetStringAttributeKind(a, &length);
    LLVMRemoveStringAttributeAtIndex(function, index, kind, length);
  } else {
    LLVMRemoveEnumAttributeAtIndex(function, index, LLVMGetEnumAttributeKind(a));
  }
}

static void copy_attributes_at(LLVMValueRef from, LLVMValueRef to, LLVMAttributeIndex index) {
  g_autofree LLVMAttributeRef *old = attributes_new(to, index);
  g_autofree LLVMAttributeRef *wanted = attributes_new(from, index);
  for (LLVMAttributeRef *a = old; *a; a++)
    if (!holds(wanted, *a)) remove_attribute(to, index, *a);
  for (LLVMAttributeRef *a = wanted; *a; a++)
    if (!holds(old, *a)) LLVMAddAttributeAtIndex(to, index, *a);
}

void body_copy_attributes(LLVMValueRef from, LLVMValueRef to) {
  LLVMSetFunctionCallConv(to, LLVMGetFunctionCallConv(from));
  copy_attributes_at(from, to, IR_FUNCTION_INDEX);
  for (unsigned i = LLVMAttributeReturnIndex, last = LLVMCountParams(from); i <= last; i++)
    copy_attributes_at(from, to, i);
}

static void copy_description(LLVMValueRef from, LLVMValueRef to) {
  body_copy_attributes(from, to);
  if (LLVMHasPersonalityFn(from)) LLVMSetPersonalityFn(to, LLVMGetPersonalityFn(from));
  if (LLVMGetGC(from)) {
    g_autofree char *collector = g_strdup(LLVMGetGC(from));
    LLVMSetGC(to, collector);
  }
  size_t count = 0;
  LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(from, &count);
  LLVMGlobalClearMetadata(to);
  for (unsigned i = 0; i < count; i++)
    LLVMGlobalAddMetadata(to, LLVMValueMetadataEntriesGetKind(entries, i),
                          LLVMValueMetadataEntriesGetMetadata(entries, i));
  LLVMDisposeValueMetadataEntries(entries);
}

void body_move(LLVMValueRef from, LLVMValueRef to) {
  copy_description(from, to);
  for (LLVMBasicBlockRef block; (block = LLVMGetFirstBasicBlock(from));) {
    LLVMRemoveBasicBlockFromParent(block);
    LLVMAppendExistingBasicBlock(to, block);
  }
  for (unsigned i = 0, n = LLVMCountParams(from); i < n; i++)
    LLVMReplaceAllUsesWith(LLVMGetParam(from, i), LLVMGetParam(to, i));
}

static void *copy_of(GHashTable *copies, void *value) {
  void *copy = g_hash_table_lookup(copies, value);
  return copy ? copy : value;
}

static void connect_operands(GHashTable *copies, LLVMValueRef source) {
  LLVMValueRef clone = g_hash_table_lookup(copies, source);
  for (unsigned i = 0, n = (unsigned)LLVMGetNumOperands(source); i < n; i++) {
    LLVMValueRef operand = copy_of(copies, LLVMGetOperand(source, i));
    if (LLVMIsAPHINode(source)) {
      LLVMBasicBlockRef from = LLVMValueAsBasicBlock(
          copy_of(copies, LLVMBasicBlockAsValue(LLVMGetIncomingBlock(source, i))));
      LLVMAddIncoming(clone, &operand, &from, 1);
    } else {
      LLVMSetOperand(clone, i, operand);
    }
  }
}

GHashTable *body_copy(LLVMValueRef from, LLVMValueRef to) {
  copy_description(from, to);
  LLVMContextRef context = LLVMGetValueContext(from);
  /* This links a store to debug records of the original, which passes on the copy would rewrite. */
  unsigned assignment = LLVMGetMDKindIDInContext(context, "DIAssignID", strlen("DIAssignID"));
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
  GHashTable *copies = g_hash_table_new(NULL, NULL);
  for (unsigned i = 0, n = LLVMCountParams(from); i < n; i++)
    g_hash_table_insert(copies, LLVMGetParam(from, i), LLVMGetParam(to, i));
  FOR_EACH_BLOCK (block, from) {
    LLVMBasicBlockRef copy = LLVMAppendBasicBlockInContext(context, to, "");
    g_hash_table_insert(copies, LLVMBasicBlockAsValue(block), LLVMBasicBlockAsValue(copy));
    LLVMPositionBuilderAtEnd(builder, copy);
    FOR_EACH_INSTRUCTION (instruction, block) {
      LLVMValueRef clone = rebuild_instruction(builder, instruction);
      LLVMSetMetadata(clone, assignment, NULL);
      g_hash_table_insert(copies, instruction, clone);
    }
  }
  LLVMDisposeBuilder(builder);
  FOR_EACH_BLOCK (block, from)
    FOR_EACH_INSTRUCTION (instruction, block) connect_operands(copies, instruction);
  return copies;
}
