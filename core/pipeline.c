#include "core/pipeline.h"

#include <glib.h>

/* Rows that belong to no step: passes that correctness needs, and the ends of a group. A group
 * whose passes are all dropped is left out. */
enum { REQUIRED = STEP_COUNT, OPEN, CLOSE };

#define COMBINE "instcombine<max-iterations=1;no-verify-fixpoint>"
#define LICM "licm<allowspeculation>"
#define ROTATE "loop-rotate<header-duplication;no-prepare-for-lto>"
#define CFG_EARLY "simplifycfg<switch-range-to-icmp>"
#define CFG_LATE(options) "simplifycfg<switch-range-to-icmp;switch-to-arithmetic;" options ">"

static const struct {
  int owner;
  const char *text;
} rows[] = {
    {STEP_INFER_ATTRS, "memprof-remove-attributes,annotation2metadata,forceattrs,inferattrs"},
    {REQUIRED, "coro-early"},
    {OPEN, "function<eager-inv>"},
    {REQUIRED, "ee-instrument"},
    {STEP_LOWER_EXPECT, "lower-expect"},
    {STEP_CFG_1, "simplifycfg"},
    {STEP_SROA_1, "sroa<modify-cfg>"},
    {STEP_CSE_1, "early-cse"},
    {CLOSE, NULL},
    {STEP_IPSCCP, "openmp-opt,ipsccp,called-value-propagation"},
    {STEP_GLOBAL_OPT, "globalopt"},
    {OPEN, "function<eager-inv>"},
    {STEP_COMBINE_1, "mem2reg," COMBINE},
    {STEP_CFG_2, CFG_EARLY},
    {CLOSE, NULL},
    {REQUIRED, "always-inline"},
    {STEP_GLOBALS_AA, "require<globals-aa>,function(invalidate<aa>)"},
    {STEP_INLINE, "require<profile-summary>"},
    {OPEN, "cgscc"},
    {OPEN, "devirt<4>"},
    {STEP_INLINE, "inline"},
    {STEP_FUNCTION_ATTRS, "function-attrs<skip-non-recursive-function-attrs>"},
    {STEP_IPSCCP, "openmp-opt-cgscc"},
    {OPEN, "function<eager-inv;no-rerun>"},
    {STEP_SROA_2, "sroa<modify-cfg>"},
    {STEP_CSE_2, "early-cse<memssa>"},
    {STEP_THREAD_1, "speculative-execution<only-if-divergent-target>,jump-threading"},
    {STEP_RANGES_1, "correlated-propagation"},
    {STEP_CFG_3, CFG_EARLY},
    {STEP_COMBINE_2, COMBINE},
    {STEP_COMBINE_WIDE, "aggressive-instcombine,libcalls-shrinkwrap"},
    {STEP_TAIL_CALLS, "tailcallelim," CFG_EARLY},
    {STEP_REASSOCIATE, "reassociate"},
    {STEP_CONSTRAINTS, "constraint-elimination"},
    {OPEN, "loop-mssa"},
    {STEP_LOOP_CLEANUP, "loop-instsimplify,loop-simplifycfg,licm<no-allowspeculation>"},
    {STEP_ROTATE_1, ROTATE},
    {STEP_LICM_1, LICM},
    {STEP_UNSWITCH, "simple-loop-unswitch<no-nontrivial;trivial>"},
    {CLOSE, NULL},
    {STEP_COMBINE_3, CFG_EARLY "," COMBINE},
    {OPEN, "loop"},
    {STEP_LOOP_IDIOM, "loop-idiom"},
    {STEP_INDVARS, "indvars,extra-simple-loop-unswitch-passes,loop-deletion"},
    {STEP_UNROLL_FULL, "loop-unroll-full"},
    {CLOSE, NULL},
    {STEP_UNROLL_FULL, "sroa<modify-cfg>"},
    /* -O2 runs a cut-down vector-combine here, which has no name; the full one changes more. */
    {STEP_GVN, "mldst-motion<no-split-footer-bb>,gvn"},
    {STEP_SCCP, "sccp,bdce"},
    {STEP_COMBINE_4, COMBINE},
    {STEP_THREAD_2, "jump-threading,correlated-propagation"},
    {STEP_DSE, "adce,memcpyopt,dse,move-auto-init"},
    {STEP_LICM_2, "loop-mssa(" LICM ")"},
    {STEP_CFG_4, "coro-elide," CFG_LATE("hoist-common-insts;sink-common-insts")},
    {STEP_COMBINE_5, COMBINE},
    {CLOSE, NULL},
    {STEP_FUNCTION_ATTRS, "function-attrs"},
    {REQUIRED, "function(require<should-not-run-function-passes>),coro-split"},
    {STEP_INLINE, "coro-annotation-elide"},
    {CLOSE, NULL},
    {CLOSE, NULL},
    {REQUIRED, "function(invalidate<should-not-run-function-passes>)"},
    {STEP_GLOBAL_OPT, "deadargelim"},
    {REQUIRED, "coro-cleanup"},
    {STEP_GLOBAL_OPT, "globalopt,globaldce,elim-avail-extern"},
    {STEP_FUNCTION_ATTRS, "rpo-function-attrs"},
    {STEP_GLOBALS_AA, "recompute-globalsaa"},
    {OPEN, "function<eager-inv>"},
    {STEP_ROTATE_2, "drop-unnecessary-assumes,float2int,lower-constant-intrinsics,"
                    "loop(" ROTATE ",loop-deletion),loop-distribute"},
    {STEP_VECTORIZE, "inject-tli-mappings,loop-vectorize,drop-unnecessary-assumes,"
                     "infer-alignment,loop-load-elim"},
    {STEP_COMBINE_6, COMBINE},
    {STEP_CFG_5, CFG_LATE("forward-switch-cond;switch-to-lookup;no-keep-loops;"
                          "hoist-common-insts;sink-common-insts")},
    {STEP_SLP, "slp-vectorizer,vector-combine"},
    {STEP_COMBINE_7, COMBINE},
    {STEP_UNROLL, "loop-unroll<O2>,transform-warning,sroa<preserve-cfg>,infer-alignment"},
    {STEP_COMBINE_8, COMBINE},
    {STEP_LICM_3, "loop-mssa(" LICM "),alignment-from-assumptions,loop-sink"},
    {STEP_FINAL_CLEANUP, "instsimplify,div-rem-pairs,tailcallelim," CFG_LATE(
                             "hoist-loads-stores-with-cond-faulting;speculate-unpredictables")},
    {CLOSE, NULL},
    {REQUIRED, "alloc-token,globaldce"},
    {STEP_FINAL_CLEANUP, "constmerge,cg-profile,rel-lookup-table-converter,"
                         "function(annotation-remarks)"},
};

enum { DEEPEST_GROUP = 4 };

static void append_passes(GString *text, const char *passes) {
  if (text->len && text->str[text->len - 1] != '(') g_string_append_c(text, ',');
  g_string_append(text, passes);
}

static bool ends_step(size_t row) {
  for (size_t later = row + 1; later < G_N_ELEMENTS(rows); later++)
    if (rows[later].owner == rows[row].owner) return false;
  return true;
}

char *pipeline_extended_new(modifier m, const char *const after[STEP_COUNT]) {
  GString *text = g_string_sized_new(2048);
  size_t group_start[DEEPEST_GROUP] = {0}, depth = 0;
  for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
    int owner = rows[i].owner;
    if (owner == CLOSE) {
      assert(depth > 0);
      depth--;
      if (text->str[text->len - 1] == '(')
        g_string_truncate(text, group_start[depth]);
      else
        g_string_append_c(text, ')');
      continue;
    }
    if (owner == OPEN) group_start[depth++] = text->len;
    if (owner >= STEP_COUNT || modifier_keeps(m, (step)owner)) append_passes(text, rows[i].text);
    if (owner == OPEN) g_string_append_c(text, '(');
    if (owner < STEP_COUNT && after[owner] && ends_step(i)) append_passes(text, after[owner]);
  }
  return g_string_free(text, FALSE);
}

char *pipeline_passes_new(modifier m) {
  static const char *const nothing[STEP_COUNT];
  return pipeline_extended_new(m, nothing);
}

char *pipeline_step_new(step s) {
  g_autoptr(GString) text = g_string_new(NULL);
  const char *groups[DEEPEST_GROUP + 1] = {"module"};
  size_t depth = 0;
  for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
    if (rows[i].owner == OPEN) groups[++depth] = rows[i].text;
    if (rows[i].owner == CLOSE && depth) depth--;
    if (rows[i].owner != (int)s) continue;
    bool in_loop = g_str_has_prefix(groups[depth], "loop");
    if (!in_loop && !g_str_has_prefix(groups[depth], "function")) return NULL;
    g_autofree char *nested = g_strdup_printf("%s(%s)", groups[depth], rows[i].text);
    append_passes(text, in_loop ? nested : rows[i].text);
  }
  return text->len ? g_strdup(text->str) : NULL;
}

#define DISABLE(option) "-disable-" option "=false", "-disable-" option "=true"
#define ENABLE(option) "-" option "=true", "-" option "=false"

const backend_switch backend_switches[] = {
    {STEP_GREEDY, ENABLE("optimize-regalloc")},
    {STEP_LSR, DISABLE("lsr")},
    {STEP_CODEGEN_PREPARE, DISABLE("cgp")},
    {STEP_CODEGEN_PREPARE, DISABLE("constant-hoisting")},
    {STEP_CODEGEN_PREPARE, DISABLE("mergeicmps")},
    {STEP_MACHINE_LICM, DISABLE("machine-licm")},
    {STEP_MACHINE_LICM, DISABLE("postra-machine-licm")},
    {STEP_MACHINE_CSE, DISABLE("machine-cse")},
    {STEP_MACHINE_CSE, ENABLE("x86-machine-combiner")},
    {STEP_MACHINE_CSE, DISABLE("machine-sink")},
    {STEP_MACHINE_CSE, DISABLE("postra-machine-sink")},
    {STEP_SCHEDULER, ENABLE("enable-misched")},
    {STEP_SCHEDULER, DISABLE("post-ra")},
    {STEP_BLOCK_PLACEMENT, DISABLE("block-placement")},
    {STEP_BLOCK_PLACEMENT, DISABLE("branch-fold")},
    {STEP_COPY_PROPAGATION, DISABLE("copyprop")},
    {STEP_COPY_PROPAGATION, DISABLE("x86-lea-opt")},
};
const unsigned backend_switch_count = G_N_ELEMENTS(backend_switches);
