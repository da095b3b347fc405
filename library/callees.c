#include "library/callees.h"

#include "features/cfg.h"
#include "library/body.h"

#include <llvm-c/Target.h>
#include <string.h>

/* Sizes count the instructions that are likely to survive any plan. */
enum { TINY = 6, SMALL = 20, SMALL_IN_LOOP = 60, GROWTH = 1000 };
enum { DEEPEST = 12, LARGEST_FRAME_BYTES = 1024, NEVER = INT_MAX / 2 };

typedef struct {
  GHashTable *calls;
  LLVMValueRef root;
  bool optional;
  GHashTable *sizes; /* callee -> its size with what it inlines; NEVER until that is known */
  unsigned depth;
} chooser;

static bool is_free(LLVMValueRef instruction) {
  switch (LLVMGetInstructionOpcode(instruction)) {
  case LLVMAlloca:
  case LLVMPHI:
  case LLVMRet:
  case LLVMGetElementPtr:
  case LLVMTrunc:
  case LLVMZExt:
  case LLVMSExt: return true;
  case LLVMBr: return !LLVMIsConditional(instruction);
  case LLVMLoad: return LLVMIsAAllocaInst(LLVMGetOperand(instruction, 0));
  case LLVMStore: return LLVMIsAAllocaInst(LLVMGetOperand(instruction, 1));
  case LLVMCall: return g_str_has_prefix(ir_intrinsic(instruction), "lifetime.");
  default: return false;
  }
}

/* Counting stops just past `most`, so a large callee costs no more than a small one. */
static int size_up_to(LLVMValueRef function, int most) {
  int size = 0;
  FOR_EACH_BLOCK (block, function)
    FOR_EACH_INSTRUCTION (instruction, block)
      if (!is_free(instruction) && ++size > most) return size;
  return size;
}

static bool has_simple_frame(LLVMValueRef function, bool required) {
  LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(function));
  uint64_t frame_bytes = 0;
  FOR_EACH_BLOCK (block, function)
    FOR_EACH_INSTRUCTION (instruction, block) {
      if (LLVMIsAIndirectBrInst(instruction)) return false;
      if (required || !LLVMIsAAllocaInst(instruction)) continue;
      if (!ir_is_static_alloca(instruction)) return false;
      frame_bytes += LLVMABISizeOfType(layout, LLVMGetAllocatedType(instruction)) *
                     LLVMConstIntGetZExtValue(LLVMGetOperand(instruction, 0));
    }
  return frame_bytes <= LARGEST_FRAME_BYTES;
}

/* LLVM's always-inliner checks that a body can be inlined, but not that it keeps its meaning
 * under the caller's attributes. */
static bool is_compatible(LLVMValueRef root, LLVMValueRef callee) {
  static const char *const settings[] = {"target-cpu", "target-features", "denormal-fp-math",
                                         "denormal-fp-math-f32", "no-builtins"};
  static const char *const modes[] = {"strictfp", "null_pointer_is_valid", "sanitize_address",
                                      "sanitize_memory", "sanitize_thread"};
  for (size_t i = 0; i < G_N_ELEMENTS(settings); i++)
    if (strcmp(ir_string_attribute(root, settings[i]), ir_string_attribute(callee, settings[i])) !=
        0)
      return false;
  for (size_t i = 0; i < G_N_ELEMENTS(modes); i++)
    if (ir_has_attribute(root, modes[i]) != ir_has_attribute(callee, modes[i])) return false;
  return true;
}

static bool call_has(LLVMValueRef call, const char *attribute) {
  return LLVMGetCallSiteEnumAttribute(call, IR_FUNCTION_INDEX, ir_attribute_kind(attribute)) ||
         ir_has_attribute(ir_callee(call), attribute);
}

static int choose_within(chooser *c, LLVMValueRef function, int room);

static int inlined_size(chooser *c, LLVMValueRef callee, int allowed, bool required) {
  void *known = NULL;
  if (g_hash_table_lookup_extended(c->sizes, callee, NULL, &known)) return GPOINTER_TO_INT(known);
  int size = size_up_to(callee, allowed);
  if (size > allowed) return NEVER; /* though a call in a loop may still take it */
  g_hash_table_insert(c->sizes, callee, GINT_TO_POINTER(NEVER));
  if (!body_is_complete(callee) || !has_simple_frame(callee, required) ||
      ir_has_attribute(callee, "presplitcoroutine") ||
      (!required && !is_compatible(c->root, callee)))
    return NEVER;
  c->depth++;
  int added = choose_within(c, callee, SMALL_IN_LOOP - size);
  c->depth--;
  size = MIN(size + added, NEVER - 1);
  g_hash_table_insert(c->sizes, callee, GINT_TO_POINTER(size));
  return size;
}

/* Returns the size that the call adds. */
static int consider(chooser *c, LLVMValueRef call, int allowed) {
  LLVMValueRef callee = ir_callee(call);
  if (!callee || !LLVMGetFirstBasicBlock(callee) || call_has(call, "noinline") ||
      LLVMGetCalledFunctionType(call) != LLVMGlobalGetValueType(callee))
    return 0;
  bool required = call_has(call, "alwaysinline");
  if (!required && (!c->optional || c->depth >= DEEPEST || global_is_replaceable(callee))) return 0;
  if (required) allowed = NEVER - 1;
  int size = inlined_size(c, callee, allowed, required);
  if (size > allowed) return 0;
  g_hash_table_add(c->calls, call);
  return MAX(size - 1, 0);
}

/* Calls in loops get the room first. One that leads to `unreachable` runs once at most. */
static int choose_within(chooser *c, LLVMValueRef function, int room) {
  g_autoptr(cfg) graph = cfg_new(function);
  int added = 0;
  for (int in_loop = 1; in_loop >= 0; in_loop--)
    for (const cfg_block *b = graph->blocks; b < graph->blocks + graph->block_count; b++) {
      if ((b->loop != NO_LOOP) != in_loop) continue;
      int allowed = in_loop ? SMALL_IN_LOOP : SMALL;
      if (LLVMIsAUnreachableInst(LLVMGetBasicBlockTerminator(b->ref))) allowed = TINY;
      FOR_EACH_INSTRUCTION (instruction, b->ref) {
        if (!ir_is_call(instruction)) continue;
        added += consider(c, instruction, MAX(MIN(allowed, room - added), TINY));
        added = MIN(added, NEVER);
      }
    }
  return added;
}

static void list_callees(callees *chosen, GHashTable *unlisted, LLVMValueRef function) {
  FOR_EACH_BLOCK (block, function)
    FOR_EACH_INSTRUCTION (call, block)
      if (ir_is_call(call) && g_hash_table_contains(chosen->calls, call) &&
          g_hash_table_remove(unlisted, ir_callee(call))) {
        g_ptr_array_add(chosen->functions, ir_callee(call));
        list_callees(chosen, unlisted, ir_callee(call));
      }
}

callees callees_choose(LLVMValueRef root, bool optional) {
  g_autoptr(GHashTable) sizes = g_hash_table_new(NULL, NULL);
  callees chosen = {g_ptr_array_new(), g_hash_table_new(NULL, NULL)};
  chooser c = {chosen.calls, root, optional && !ir_has_attribute(root, "optnone"), sizes, 0};
  g_hash_table_insert(sizes, root, GINT_TO_POINTER(NEVER));
  choose_within(&c, root, GROWTH + size_up_to(root, NEVER) / 2);
  list_callees(&chosen, sizes, root);
  return chosen;
}

void callees_clear(callees *chosen) {
  g_ptr_array_unref(chosen->functions);
  g_hash_table_unref(chosen->calls);
}
