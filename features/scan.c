#include "features/scan.h"

#include "features/cfg.h"

#include <math.h>
#include <string.h>

enum { SHORT_LOOP_TRIPS = 32, LONG_LOOP_TRIPS = 256 };

typedef struct {
  unsigned exits;
  bool calls;
  uint64_t bound; /* the constant that an exit test compares with, or 0 */
  double work;    /* instructions run in it */
} loop_summary;

typedef struct {
  features result;
  LLVMValueRef root;
  bool with_imports;          /* every body in the module is one */
  GHashTable *imported_calls; /* otherwise, the calls to imports, or NULL */
  GHashTable *block_runs;
  double runs;               /* of the block being scanned */
  double run[FEATURE_COUNT]; /* the counts, weighted by that */
  double instructions, ran;  /* without a limit: all, and those that run at all */
  loop_summary *inner_loop;  /* of the block being scanned, if that is in an innermost loop */
} scan;

static void count(scan *s, feature f) {
  features_add(&s->result, f, 1);
  s->run[f] += s->runs;
}

static feature integer_feature(unsigned width) {
  if (width == 1) return FEATURE_TYPE_I1;
  if (width <= 8) return FEATURE_TYPE_I8;
  if (width <= 16) return FEATURE_TYPE_I16;
  if (width <= 32) return FEATURE_TYPE_I32;
  return width <= 64 ? FEATURE_TYPE_I64 : FEATURE_TYPE_WIDE;
}

static void count_type(scan *s, LLVMTypeRef type) {
  switch (LLVMGetTypeKind(type)) {
  case LLVMIntegerTypeKind: count(s, integer_feature(LLVMGetIntTypeWidth(type))); break;
  case LLVMHalfTypeKind:
  case LLVMBFloatTypeKind:
  case LLVMFloatTypeKind: count(s, FEATURE_TYPE_FLOAT); break;
  case LLVMDoubleTypeKind: count(s, FEATURE_TYPE_DOUBLE); break;
  case LLVMX86_FP80TypeKind:
  case LLVMFP128TypeKind: count(s, FEATURE_TYPE_LONG_DOUBLE); break;
  case LLVMPointerTypeKind: count(s, FEATURE_TYPE_POINTER); break;
  case LLVMVectorTypeKind: count(s, FEATURE_TYPE_VECTOR); break;
  case LLVMStructTypeKind:
  case LLVMArrayTypeKind: count(s, FEATURE_TYPE_AGGREGATE); break;
  default: break;
  }
}

static void count_access(scan *s, LLVMValueRef access, LLVMValueRef address, feature kind) {
  if (LLVMGetVolatile(access) || LLVMGetOrdering(access) != LLVMAtomicOrderingNotAtomic)
    count(s, FEATURE_ATOMIC);
  if (!LLVMIsAAllocaInst(address)) count(s, LLVMIsConstant(address) ? FEATURE_GLOBAL_ACCESS : kind);
}

static void count_address(scan *s, LLVMValueRef address) {
  for (unsigned i = 1, n = (unsigned)LLVMGetNumOperands(address); i < n; i++)
    if (!LLVMIsConstant(LLVMGetOperand(address, i))) {
      count(s, FEATURE_ARRAY_ADDRESS);
      return;
    }
  count(s, FEATURE_FIELD_ADDRESS);
}

static void count_intrinsic(scan *s, const char *name) {
  if (g_str_has_prefix(name, "mem")) count(s, FEATURE_MEMORY_CALL);
  if (g_str_has_prefix(name, "fma") || g_str_has_prefix(name, "fmuladd")) {
    count(s, FEATURE_FLOAT_MUL);
    count(s, FEATURE_FLOAT_ADD);
  }
  if (g_str_has_prefix(name, "experimental.constrained.")) count(s, FEATURE_STRICT_FLOAT);
}

static void count_call(scan *s, LLVMValueRef call) {
  LLVMValueRef callee = ir_callee(call);
  if (callee && LLVMGetIntrinsicID(callee)) {
    count_intrinsic(s, ir_intrinsic(call));
    return;
  }
  if (LLVMIsAInlineAsm(LLVMGetCalledValue(call))) {
    count(s, FEATURE_INLINE_ASM);
    return;
  }
  if (callee == s->root) {
    count(s, FEATURE_RECURSIVE);
  } else if (s->imported_calls ? g_hash_table_contains(s->imported_calls, call)
                               : callee && s->with_imports && !LLVMIsDeclaration(callee)) {
    count(s, FEATURE_IMPORTED_CALL);
    return;
  }
  count(s, FEATURE_CALL);
  if (s->inner_loop) s->inner_loop->calls = true;
  if (ir_is_indirect_call(call)) count(s, FEATURE_INDIRECT_CALLS);
  if (callee && ir_has_attribute(callee, "allocsize")) count(s, FEATURE_ALLOCATES);
  if (callee && ir_has_attribute(callee, "returns_twice")) count(s, FEATURE_RETURNS_TWICE);
}

/* Opcodes that only need counting. The first feature is no operation, so zero means none. */
static const feature operation_of[LLVMPtrToAddr + 1] = {
    [LLVMAdd] = FEATURE_ADD,
    [LLVMSub] = FEATURE_ADD,
    [LLVMMul] = FEATURE_MUL,
    [LLVMUDiv] = FEATURE_DIV,
    [LLVMSDiv] = FEATURE_DIV,
    [LLVMURem] = FEATURE_DIV,
    [LLVMSRem] = FEATURE_DIV,
    [LLVMShl] = FEATURE_SHIFT,
    [LLVMLShr] = FEATURE_SHIFT,
    [LLVMAShr] = FEATURE_SHIFT,
    [LLVMAnd] = FEATURE_LOGIC,
    [LLVMOr] = FEATURE_LOGIC,
    [LLVMXor] = FEATURE_LOGIC,
    [LLVMICmp] = FEATURE_COMPARE,
    [LLVMFAdd] = FEATURE_FLOAT_ADD,
    [LLVMFSub] = FEATURE_FLOAT_ADD,
    [LLVMFNeg] = FEATURE_FLOAT_ADD,
    [LLVMFMul] = FEATURE_FLOAT_MUL,
    [LLVMFDiv] = FEATURE_DIV,
    [LLVMFRem] = FEATURE_DIV,
    [LLVMFCmp] = FEATURE_COMPARE,
    [LLVMZExt] = FEATURE_CAST,
    [LLVMSExt] = FEATURE_CAST,
    [LLVMTrunc] = FEATURE_CAST,
    [LLVMFPToUI] = FEATURE_FLOAT_CAST,
    [LLVMFPToSI] = FEATURE_FLOAT_CAST,
    [LLVMUIToFP] = FEATURE_FLOAT_CAST,
    [LLVMSIToFP] = FEATURE_FLOAT_CAST,
    [LLVMFPTrunc] = FEATURE_FLOAT_CAST,
    [LLVMFPExt] = FEATURE_FLOAT_CAST,
    [LLVMPtrToInt] = FEATURE_CAST,
    [LLVMPtrToAddr] = FEATURE_CAST,
    [LLVMIntToPtr] = FEATURE_CAST,
    [LLVMBitCast] = FEATURE_CAST,
    [LLVMAddrSpaceCast] = FEATURE_CAST,
    [LLVMSelect] = FEATURE_SELECT,
    [LLVMPHI] = FEATURE_PHI,
    [LLVMFence] = FEATURE_ATOMIC,
    [LLVMAtomicCmpXchg] = FEATURE_ATOMIC,
    [LLVMAtomicRMW] = FEATURE_ATOMIC,
    [LLVMExtractElement] = FEATURE_ELEMENT,
    [LLVMInsertElement] = FEATURE_ELEMENT,
    [LLVMShuffleVector] = FEATURE_ELEMENT,
    [LLVMExtractValue] = FEATURE_ELEMENT,
    [LLVMInsertValue] = FEATURE_ELEMENT,
};

static void count_instruction(scan *s, LLVMValueRef instruction) {
  LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  LLVMTypeRef type = LLVMTypeOf(instruction);
  switch (opcode) {
  case LLVMAlloca:
    count(s, FEATURE_LOCALS);
    type = LLVMGetAllocatedType(instruction);
    break;
  case LLVMLoad: count_access(s, instruction, LLVMGetOperand(instruction, 0), FEATURE_LOAD); break;
  case LLVMStore:
    count_access(s, instruction, LLVMGetOperand(instruction, 1), FEATURE_STORE);
    type = LLVMTypeOf(LLVMGetOperand(instruction, 0));
    break;
  case LLVMGetElementPtr: count_address(s, instruction); break;
  case LLVMCall:
  case LLVMInvoke:
  case LLVMCallBr: count_call(s, instruction); break;
  case LLVMLandingPad: count(s, FEATURE_LANDING_PADS); break;
  case LLVMBr:
    if (LLVMIsConditional(instruction)) count(s, FEATURE_BRANCH);
    break;
  case LLVMSwitch:
  case LLVMIndirectBr:
    count(s, opcode == LLVMSwitch ? FEATURE_SWITCH : FEATURE_COMPUTED_GOTO);
    features_add(&s->result, FEATURE_SWITCH_CASES, LLVMGetNumSuccessors(instruction));
    break;
  default:
    if (opcode < G_N_ELEMENTS(operation_of) && operation_of[opcode]) count(s, operation_of[opcode]);
  }
  count(s, FEATURE_INSTRUCTIONS);
  count_type(s, type);
  s->instructions++;
  s->ran += s->runs > 0;
  if (!s->inner_loop) return;
  count(s, FEATURE_INNER_LOOP_WORK);
  s->inner_loop->work += s->runs;
}

static uint64_t constant_bound(LLVMValueRef branch) {
  if (!LLVMIsABranchInst(branch) || !LLVMIsConditional(branch)) return 0;
  LLVMValueRef test = LLVMIsAICmpInst(LLVMGetCondition(branch));
  LLVMValueRef limit = test ? LLVMIsAConstantInt(LLVMGetOperand(test, 1)) : NULL;
  if (!limit || LLVMGetIntTypeWidth(LLVMTypeOf(limit)) > 64) return 0;
  long long value = LLVMConstIntGetSExtValue(limit);
  return value > 1 ? (uint64_t)value : 0;
}

static void note_exits(const cfg *graph, unsigned b, loop_summary *loop) {
  const cfg_block *block = &graph->blocks[b];
  for (unsigned s = 0; s < block->successor_count; s++) {
    if (cfg_loop_contains(graph, block->loop, block->successors[s])) continue;
    loop->exits++;
    bool tests_each_trip = cfg_is_header(graph, b) ||
                           cfg_is_header(graph, block->successors[block->successor_count - 1 - s]);
    if (tests_each_trip && !loop->bound)
      loop->bound = constant_bound(LLVMGetBasicBlockTerminator(block->ref));
  }
}

static double runs_of(const scan *s, const cfg *graph, unsigned block) {
  static const double TRIPS_GUESSED = 8, DEEPEST = 8;
  if (!s->block_runs) return pow(TRIPS_GUESSED, fmin(cfg_depth(graph, block), DEEPEST));
  return (double)(uintptr_t)g_hash_table_lookup(s->block_runs, graph->blocks[block].ref);
}

/* A block outside the loop that branches to its header runs at least as often as the loop starts.
 */
static double trips_of(const scan *s, const cfg *graph, int loop) {
  const cfg_block *header = &graph->blocks[graph->loops[loop].header];
  double starts = 0;
  for (unsigned i = 0; i < header->predecessor_count; i++)
    if (!cfg_loop_contains(graph, loop, header->predecessors[i]))
      starts += runs_of(s, graph, header->predecessors[i]);
  return fmax(1, runs_of(s, graph, graph->loops[loop].header) / fmax(starts, 1));
}

static void count_loop(scan *s, const cfg *graph, int l, const loop_summary *summary) {
  const cfg_loop *loop = &graph->loops[l];
  bool is_straight = loop->innermost && !summary->calls && summary->exits == 1;
  bool is_short = summary->bound && summary->bound <= SHORT_LOOP_TRIPS;
  count(s, FEATURE_HAS_LOOPS);
  count(s, FEATURE_LOOPS);
  if (loop->depth > 1) count(s, FEATURE_NESTED_LOOPS);
  if (loop->depth > s->result.value[FEATURE_LOOP_DEPTH]) count(s, FEATURE_LOOP_DEPTH);
  if (is_straight) count(s, FEATURE_STRAIGHT_LOOP);
  if (summary->bound) count(s, FEATURE_COUNTED_LOOPS);
  if (is_short) count(s, FEATURE_SHORT_LOOPS);
  if (summary->bound >= LONG_LOOP_TRIPS) count(s, FEATURE_LONG_LOOPS);
  s->run[FEATURE_RUN_STRAIGHT] += is_straight ? summary->work : 0;
  s->run[FEATURE_RUN_SHORT] += is_short ? summary->work : 0;
  s->run[FEATURE_RUN_TRIPS] += summary->work * log2(trips_of(s, graph, l));
}

static void count_body(scan *s, LLVMValueRef function) {
  g_autoptr(cfg) graph = cfg_new(function);
  g_autofree loop_summary *loops = g_new0(loop_summary, graph->loop_count + 1);
  for (unsigned b = 0; b < graph->block_count; b++) {
    int loop = graph->blocks[b].loop;
    s->inner_loop = loop != NO_LOOP && graph->loops[loop].innermost ? &loops[loop] : NULL;
    s->runs = runs_of(s, graph, b);
    count(s, FEATURE_BLOCKS);
    FOR_EACH_INSTRUCTION (instruction, graph->blocks[b].ref) count_instruction(s, instruction);
    if (loop != NO_LOOP) note_exits(graph, b, &loops[loop]);
  }
  for (unsigned l = 0; l < graph->loop_count; l++) count_loop(s, graph, (int)l, &loops[l]);
  s->inner_loop = NULL;
}

static void add_share(scan *s, feature f, double part, double scale) {
  features_add(&s->result, f,
               (unsigned)lround(scale * part / fmax(s->run[FEATURE_INSTRUCTIONS], 1)));
}

static void add_shares(scan *s) {
  const double *run = s->run;
  add_share(s, FEATURE_RUN_STRAIGHT, run[FEATURE_RUN_STRAIGHT], 255);
  add_share(s, FEATURE_RUN_SHORT, run[FEATURE_RUN_SHORT], 255);
  add_share(s, FEATURE_RUN_TRIPS, run[FEATURE_RUN_TRIPS], 16);
  add_share(s, FEATURE_RUN_ARITHMETIC,
            run[FEATURE_ADD] + run[FEATURE_MUL] + run[FEATURE_SHIFT] + run[FEATURE_LOGIC], 1020);
  add_share(s, FEATURE_RUN_FLOAT, run[FEATURE_FLOAT_ADD] + run[FEATURE_FLOAT_MUL], 1020);
  add_share(s, FEATURE_RUN_ARRAYS, run[FEATURE_ARRAY_ADDRESS], 1020);
  add_share(s, FEATURE_RUN_BRANCHES,
            run[FEATURE_BRANCH] + run[FEATURE_SWITCH] + run[FEATURE_COMPUTED_GOTO], 1020);
  add_share(s, FEATURE_RUN_CALLS, run[FEATURE_CALL], 4080);
  features_add(&s->result, FEATURE_RUN_COVERAGE, (unsigned)lround(255 * s->ran / s->instructions));
}

static features finish(scan *s) {
  const uint16_t *value = s->result.value;
  add_shares(s);
  features_add(&s->result, FEATURE_ARGUMENTS, LLVMCountParams(s->root));
  if (!ir_is_local(s->root)) count(s, FEATURE_EXPORTED);
  if (LLVMIsFunctionVarArg(LLVMGlobalGetValueType(s->root))) count(s, FEATURE_VARIADIC);
  if (!value[FEATURE_CALL]) count(s, FEATURE_LEAF);
  if (value[FEATURE_TYPE_FLOAT] || value[FEATURE_TYPE_DOUBLE] || value[FEATURE_TYPE_LONG_DOUBLE])
    count(s, FEATURE_USES_FLOAT);
  return s->result;
}

features features_of_function(LLVMValueRef function) {
  scan s = {.root = function};
  count_body(&s, function);
  return finish(&s);
}

features features_of_unit(LLVMValueRef root, GHashTable *block_runs) {
  scan s = {.root = root, .with_imports = true, .block_runs = block_runs};
  FOR_EACH_FUNCTION (function, LLVMGetGlobalParent(root))
    if (!LLVMIsDeclaration(function)) count_body(&s, function);
  return finish(&s);
}

features features_with_imports(LLVMValueRef root, const GPtrArray *imports, GHashTable *calls) {
  scan s = {.root = root, .imported_calls = calls};
  count_body(&s, root);
  for (unsigned i = 0; i < imports->len; i++) count_body(&s, imports->pdata[i]);
  return finish(&s);
}
