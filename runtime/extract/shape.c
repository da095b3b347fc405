#include "runtime/extract/shape.h"

#include <string.h>

symbol *shape_callee(const program *p, LLVMValueRef instruction) {
  if (!ir_is_call(instruction)) return NULL;
  LLVMValueRef target = LLVMGetCalledValue(instruction);
  while (LLVMIsAGlobalAlias(target)) target = LLVMAliasGetAliasee(target);
  if (!LLVMIsAFunction(target) || LLVMIsDeclaration(target) ||
      LLVMGlobalGetValueType(target) != LLVMGetCalledFunctionType(instruction))
    return NULL;
  return program_symbol(p, target);
}

static void note_intrinsic(shape *s, block_shape *block, const char *name) {
  static const char *const frame_readers[] = {
      "returnaddress", "addressofreturnaddress", "frameaddress", "eh.sjlj",
      "eh.dwarf.cfa",  "eh.unwind.init",         "eh.return",    "localescape"};
  if (g_str_has_prefix(name, "lifetime.")) {
    block->size--;
    return;
  }
  if (g_str_has_prefix(name, "va_start")) block->reads_arguments = true;
  if (g_str_has_prefix(name, "stacksave") || g_str_has_prefix(name, "stackrestore"))
    block->owns_frame = true;
  if (g_str_has_prefix(name, "coro.")) s->needs_passes = true;
  for (size_t i = 0; i < G_N_ELEMENTS(frame_readers); i++)
    if (g_str_has_prefix(name, frame_readers[i])) {
      s->needs_caller = true;
      s->replaceable = s->inlinable = s->wrappable = false;
    }
}

static void note_call(shape *s, block_shape *block, LLVMValueRef call, unsigned returns_twice) {
  LLVMValueRef callee = ir_callee(call);
  if (callee && LLVMGetIntrinsicID(callee)) {
    note_intrinsic(s, block, ir_intrinsic(call));
    return;
  }
  if (LLVMIsAInlineAsm(LLVMGetCalledValue(call))) s->needs_caller = true;
  if (ir_is_indirect_call(call)) {
    block->indirect_calls++;
    s->counter_count += TARGET_COUNTERS;
  }
  if (LLVMIsACallInst(call) && LLVMGetTailCallKind(call) == LLVMTailCallKindMustTail) {
    s->has_musttail = true;
    s->replaceable = s->inlinable = s->wrappable = false;
  }
  if (LLVMGetCallSiteEnumAttribute(call, IR_FUNCTION_INDEX, returns_twice) ||
      (callee && LLVMGetEnumAttributeAtIndex(callee, IR_FUNCTION_INDEX, returns_twice))) {
    s->returns_twice = block->owns_frame = true;
    s->inlinable = false;
  }
}

static void note_instructions(const program *p, shape *s, unsigned b, unsigned returns_twice,
                              GArray *calls) {
  block_shape *block = &s->blocks[b];
  FOR_EACH_INSTRUCTION (instruction, s->graph->blocks[b].ref) {
    block->size++;
    s->value_count++;
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMAlloca:
      if (!ir_is_static_alloca(instruction)) {
        block->owns_frame = true;
        break;
      }
      block->size--;
      s->frame_bytes += LLVMABISizeOfType(p->layout, LLVMGetAllocatedType(instruction)) *
                        LLVMConstIntGetZExtValue(LLVMGetOperand(instruction, 0));
      break;
    case LLVMLandingPad: block->is_pad = true; break;
    case LLVMIndirectBr: s->inlinable = false; break;
    case LLVMCall:
    case LLVMInvoke:
    case LLVMCallBr: {
      note_call(s, block, instruction, returns_twice);
      const symbol *callee = shape_callee(p, instruction);
      if (callee && callee->kind == SYMBOL_FUNCTION)
        g_array_append_val(calls, ((direct_call){program_ordinal(p, callee), b}));
      break;
    }
    default: break;
    }
  }
  s->size += block->size;
  if (block->owns_frame && s->graph->blocks[b].loop != NO_LOOP) s->loops_own_frame = true;
}

/* One side of a two-way branch gives the other; the side in fewer loops is the cheaper to count. */
static void count_successors(shape *s, const cfg_block *block, int *next) {
  const cfg *graph = s->graph;
  if (block->successor_count < 2 || LLVMIsAInvokeInst(LLVMGetBasicBlockTerminator(block->ref)))
    return;
  if (block->successor_count > 2) {
    for (unsigned i = 0; i < block->successor_count; i++)
      if (s->blocks[block->successors[i]].counter == NO_COUNTER)
        s->blocks[block->successors[i]].counter = (*next)++;
    return;
  }
  unsigned first = block->successors[0], second = block->successors[1];
  bool first_sole = graph->blocks[first].predecessor_count == 1;
  bool second_sole = graph->blocks[second].predecessor_count == 1;
  if (second_sole && (!first_sole || cfg_depth(graph, second) < cfg_depth(graph, first)))
    s->blocks[second].counter = (*next)++;
  else if (first_sole)
    s->blocks[first].counter = (*next)++;
}

static void place_counters(shape *s) {
  const cfg *graph = s->graph;
  for (unsigned b = 0; b < graph->block_count; b++) s->blocks[b].counter = NO_COUNTER;
  s->blocks[0].counter = COUNTER_CALLS;
  int next = COUNTER_FIRST_LOOP;
  for (unsigned l = 0; l < graph->loop_count; l++)
    s->blocks[graph->loops[l].header].counter = next++;
  for (unsigned i = 0; i < graph->order_count; i++)
    count_successors(s, &graph->blocks[graph->order[i]], &next);
  s->first_target_counter = (unsigned)next;
  s->counter_count += s->first_target_counter;
}

const shape *shape_of(program *p, symbol *function) {
  if (function->shape) return function->shape;
  LLVMValueRef body = program_body(p, function);
  shape *s = function->shape = g_new0(shape, 1);
  s->graph = cfg_new(body);
  s->value_count = LLVMCountParams(body);
  s->blocks = g_new0(block_shape, s->graph->block_count);
  s->probed = !ir_has_attribute(body, "naked") && !ir_has_attribute(body, "presplitcoroutine");
  s->replaceable = s->probed && s->graph->loop_count;
  s->inlinable = s->wrappable = s->probed && !LLVMIsFunctionVarArg(LLVMGlobalGetValueType(body));
  unsigned returns_twice = ir_attribute_kind("returns_twice");
  GArray *calls = g_array_new(FALSE, FALSE, sizeof(direct_call));
  for (unsigned b = 0; b < s->graph->block_count; b++)
    note_instructions(p, s, b, returns_twice, calls);
  s->call_count = calls->len;
  s->calls = (void *)g_array_free(calls, FALSE);
  place_counters(s);
  return s;
}
