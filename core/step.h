/* step.h: bit i of a modifier keeps step i of LLVM's -O2. Bits only remove work, never reorder it.
 * Archives and models store these bits, so a row's position and meaning never change. */
#pragma once

#include <assert.h>
#include <stdbool.h>
#include <stdint.h>

// clang-format off
#define STEPS(X) \
  X(INFER_ATTRS,      "inferattrs",       "Mark known library functions") \
  X(LOWER_EXPECT,     "lower-expect",     "Turn __builtin_expect into branch weights") \
  X(CFG_1,            "simplifycfg.1",    "Merge blocks, before anything else") \
  X(SROA_1,           "sroa.1",           "Move locals into registers, before inlining") \
  X(CSE_1,            "early-cse.1",      "Remove repeated expressions, before inlining") \
  X(IPSCCP,           "ipsccp",           "Propagate constants across calls") \
  X(GLOBAL_OPT,       "globalopt",        "Simplify globals and drop unused arguments") \
  X(COMBINE_1,        "instcombine.1",    "Combine instructions, before inlining") \
  X(CFG_2,            "simplifycfg.2",    "Merge blocks, before inlining") \
  X(GLOBALS_AA,       "globals-aa",       "Analyse which functions touch which globals") \
  X(INLINE,           "inline",           "Inline callees") \
  X(FUNCTION_ATTRS,   "function-attrs",   "Infer function attributes") \
  X(SROA_2,           "sroa.2",           "Move locals into registers, after inlining") \
  X(CSE_2,            "early-cse.2",      "Remove repeated expressions and loads") \
  X(THREAD_1,         "jump-threading.1", "Skip branches whose outcome is known") \
  X(RANGES_1,         "correlated-propagation.1", "Use the value ranges that branches imply") \
  X(CFG_3,            "simplifycfg.3",    "Merge blocks, after inlining") \
  X(COMBINE_2,        "instcombine.2",    "Combine instructions, after inlining") \
  X(COMBINE_WIDE,     "aggressive-instcombine", "Recognise wide loads and bit tricks") \
  X(TAIL_CALLS,       "tailcallelim",     "Turn tail recursion into loops") \
  X(REASSOCIATE,      "reassociate",      "Reorder sums and products") \
  X(CONSTRAINTS,      "constraint-elimination", "Remove implied comparisons") \
  X(LOOP_CLEANUP,     "loop-cleanup",     "Simplify loops and hoist without speculation") \
  X(ROTATE_1,         "loop-rotate.1",    "Test loops at the bottom") \
  X(LICM_1,           "licm.1",           "Hoist loop invariants") \
  X(UNSWITCH,         "unswitch",         "Hoist invariant exits out of loops") \
  X(COMBINE_3,        "instcombine.3",    "Merge blocks and combine, after hoisting") \
  X(LOOP_IDIOM,       "loop-idiom",       "Replace loops by memset, memcpy and bit counts") \
  X(INDVARS,          "indvars",          "Widen induction variables, delete dead loops") \
  X(UNROLL_FULL,      "loop-unroll-full", "Unroll short loops completely") \
  X(GVN,              "gvn",              "Remove redundant loads and values globally") \
  X(SCCP,             "sccp",             "Propagate constants, drop dead bits") \
  X(COMBINE_4,        "instcombine.4",    "Combine instructions, after gvn") \
  X(THREAD_2,         "jump-threading.2", "Thread jumps and use ranges, after gvn") \
  X(DSE,              "dse",              "Remove dead code, copies and stores") \
  X(LICM_2,           "licm.2",           "Hoist loop invariants, after gvn") \
  X(CFG_4,            "simplifycfg.4",    "Merge blocks, hoist and sink common code") \
  X(COMBINE_5,        "instcombine.5",    "Combine instructions, ending simplification") \
  X(ROTATE_2,         "loop-rotate.2",    "Prepare loops for the vectoriser") \
  X(VECTORIZE,        "loop-vectorize",   "Vectorise loops") \
  X(COMBINE_6,        "instcombine.6",    "Combine instructions, after vectorising loops") \
  X(CFG_5,            "simplifycfg.5",    "Merge blocks, turn switches into tables") \
  X(SLP,              "slp-vectorizer",   "Vectorise straight-line code") \
  X(COMBINE_7,        "instcombine.7",    "Combine instructions, after slp-vectorizer") \
  X(UNROLL,           "loop-unroll",      "Unroll loops partly") \
  X(COMBINE_8,        "instcombine.8",    "Combine instructions, after unrolling") \
  X(LICM_3,           "licm.3",           "Hoist and sink invariants, after unrolling") \
  X(FINAL_CLEANUP,    "final-cleanup",    "Pair divisions, mark tail calls, merge blocks") \
  X(CODEGEN,          "codegen",          "Optimising back end; all later steps need it") \
  X(SELECTION_DAG,    "selection-dag",    "Select instructions by SelectionDAG, not FastISel") \
  X(GREEDY,           "greedy-regalloc",  "Allocate registers with the greedy allocator, not the fast one") \
  X(LSR,              "lsr",              "Reduce the strength of loop addressing") \
  X(CODEGEN_PREPARE,  "codegenprepare",   "Sink addresses and casts to their users") \
  X(MACHINE_LICM,     "machine-licm",     "Hoist machine instructions out of loops") \
  X(MACHINE_CSE,      "machine-cse",      "Remove repeated machine instructions, sink others") \
  X(SCHEDULER,        "machine-scheduler", "Schedule instructions") \
  X(BLOCK_PLACEMENT,  "block-placement",  "Fold branches and lay out blocks by frequency") \
  X(COPY_PROPAGATION, "machine-cp",       "Propagate register copies, tidy address arithmetic")
// clang-format on

#define STEP_AS_ID(id, name, summary) STEP_##id,
typedef enum { STEPS(STEP_AS_ID) STEP_COUNT } step;
static_assert(STEP_COUNT == 58, "archives and models index these rows");

typedef uint64_t modifier;
#define STEP_BIT(s) ((modifier)1 << (s))
#define MODIFIER_BASELINE ((modifier)0)
#define MODIFIER_O2 (STEP_BIT(STEP_COUNT) - 1) /* the null modifier: it drops nothing */
#define MODIFIER_BACK_END (MODIFIER_O2 & ~(STEP_BIT(STEP_CODEGEN) - 1))
#define MODIFIER_FORMAT "0x%015lx"

static inline bool modifier_keeps(modifier m, step s) { return (m & STEP_BIT(s)) != 0; }

const char *step_name(step s);
const char *step_summary(step s);
