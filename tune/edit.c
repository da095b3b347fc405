#include "tune/edit.h"

#include "core/pipeline.h"

#include <glib.h>

#define UNROLL "loop-unroll<O3>"
#define GVN "footer-bb>,gvn"
#define CFG "simplifycfg<"
#define CFG_HOIST "hoist-common-insts;sink-common-insts"
/* A forced width would otherwise allow floating-point sums to be reordered. */
#define WIDTH(n) "-force-vector-width=" #n " -hints-allow-reordering=false"
#define REWRITE(weight, name, old, new) {EDIT_REWRITE, weight, old, new, name}
#define OPT(weight, dial, text) {EDIT_PASS_OPTION, weight, "-" dial, text, text}
#define LLC(weight, dial, text) {EDIT_BACKEND_OPTION, weight, "-" dial, text, text}

// clang-format off
static const struct {
  edit_kind kind;
  double weight;
  const char *dial, *text, *name;
} settings[] = {
  REWRITE(2, "unroll only known trip counts", UNROLL, "loop-unroll<O3;no-runtime>"),
  REWRITE(1, "unroll only fully", UNROLL, "loop-unroll<O3;no-partial;no-runtime;no-peeling>"),
  REWRITE(1, "unroll every kind of loop", UNROLL, "loop-unroll<O3;partial;runtime;upperbound>"),
  REWRITE(1, "unswitch only exits", "<nontrivial;", "<no-nontrivial;"),
  REWRITE(1, "vectorise without interleaving", "loop-vectorize,", "loop-vectorize<interleave-forced-only>,"),
  REWRITE(1, "sink no common code", CFG_HOIST, "hoist-common-insts"),
  REWRITE(1, "move no common code", CFG_HOIST, "no-hoist-common-insts"),
  REWRITE(1, "gvn<no-pre>", GVN, GVN "<no-pre>"),
  REWRITE(1, "gvn<no-load-pre>", GVN, GVN "<no-load-pre>"),
  REWRITE(1, "gvn<split-backedge-load-pre>", GVN, GVN "<split-backedge-load-pre>"),
  REWRITE(1, "simplifycfg<no-speculate-blocks>", CFG, CFG "no-speculate-blocks;"),
  REWRITE(1, "simplifycfg<bonus-inst-threshold=4>", CFG, CFG "bonus-inst-threshold=4;"),
  OPT(2, "unroll", "-unroll-runtime -unroll-count=2"),
  OPT(2, "unroll", "-unroll-runtime -unroll-count=4"),
  OPT(1, "unroll", "-unroll-runtime -unroll-count=8"),
  OPT(2, "unroll", "-unroll-runtime -unroll-allow-partial -unroll-partial-threshold=300"),
  OPT(2, "unroll", "-unroll-max-count=2"),
  OPT(2, "exits", "-unroll-runtime-multi-exit"),
  OPT(2, "full", "-unroll-threshold-default=1200 -unroll-threshold-aggressive=1200"),
  OPT(2, "full", "-unroll-threshold-default=300"),
  OPT(1, "full", "-unroll-threshold-default=60 -unroll-threshold-aggressive=60"),
  OPT(1, "width", WIDTH(2)),
  OPT(1, "width", WIDTH(4)),
  OPT(1, "width", WIDTH(8)),
  OPT(3, "width", WIDTH(16)),
  OPT(1, "width", WIDTH(32)),
  OPT(4, "width", "-vectorizer-maximize-bandwidth"),
  OPT(1, "interleave", "-force-vector-interleave=1"),
  OPT(1, "interleave", "-force-vector-interleave=2"),
  OPT(1, "interleave", "-force-vector-interleave=4"),
  OPT(1, "epilogue", "-enable-epilogue-vectorization=false"),
  OPT(0.5, "epilogue", "-prefer-predicate-over-epilogue=predicate-else-scalar-epilogue"),
  OPT(0.5, "strided", "-enable-interleaved-mem-accesses=false"),
  OPT(2, "slp", "-slp-threshold=-4"),
  OPT(1, "slp", "-slp-threshold=6"),
  OPT(1, "slp", "-slp-max-reg-size=128"),
  OPT(2, "select", "-two-entry-phi-node-folding-threshold=16 -phi-node-folding-threshold=8"),
  OPT(1, "select", "-two-entry-phi-node-folding-threshold=0 -phi-node-folding-threshold=0"),
  OPT(3, "unswitch", "-unswitch-threshold=400"),
  OPT(1, "thread", "-jump-threading-threshold=30"),
  OPT(1, "rotate", "-rotation-max-header-size=64"),
  OPT(0.5, "promote", "-disable-licm-promotion"),
  OPT(0.5, "widen", "-indvars-widen-indvars=false"),
  OPT(0.5, "inline", "-inline-threshold=75"),
  OPT(0.5, "inline", "-inline-threshold=1000"),
  LLC(3, "cmov", "-x86-cmov-converter=false"),
  LLC(2, "cmov", "-x86-cmov-converter-force-all"),
  LLC(1, "branch", "-disable-cgp-select2branch"),
  LLC(2, "convert", "-x86-early-ifcvt"),
  LLC(1, "merge", "-jump-is-expensive"),
  LLC(1, "merge", "-x86-br-merging-base-cost=-1"),
  LLC(3, "layout", "-enable-ext-tsp-block-placement -ext-tsp-apply-without-profile"),
  LLC(1, "layout", "-force-precise-rotation-cost"),
  LLC(2, "tail", "-tail-dup-placement-threshold=10 -tail-dup-placement-aggressive-threshold=10"),
  LLC(1, "tail", "-tail-dup-placement=false"),
  LLC(1, "early-tail", "-tail-dup-size=8"),
  LLC(2, "dispatch", "-tail-dup-pred-size=1000 -tail-dup-succ-size=1000"),
  LLC(2, "tail-merge", "-enable-tail-merge=false"),
  LLC(2, "loops", "-x86-experimental-pref-innermost-loop-alignment=5"),
  LLC(3, "loops", "-x86-experimental-pref-innermost-loop-alignment=6"),
  LLC(1, "blocks", "-align-all-nofallthru-blocks=4"),
  LLC(1, "blocks", "-align-all-nofallthru-blocks=5"),
  LLC(1, "switch", "-min-jump-table-entries=12"),
  LLC(1, "peel", "-switch-peel-threshold=30"),
  LLC(1, "schedule", "-misched-prera-direction=topdown"),
  LLC(1, "schedule", "-misched-prera-direction=bidirectional"),
  LLC(1, "schedule", "-misched=ilpmax"),
  LLC(1, "dag", "-pre-RA-sched=list-ilp"),
  LLC(1, "dag", "-pre-RA-sched=list-burr"),
  LLC(1, "spill", "-split-spill-mode=size"),
  LLC(2, "assign", "-greedy-reverse-local-assignment"),
  LLC(1, "saved", "-regalloc-csr-first-time-cost=5"),
  LLC(1, "sink", "-sink-insts-to-avoid-spills"),
  LLC(1, "lsr", "-lsr-insns-cost=false"),
  LLC(1, "lsr", "-lsr-drop-solution"),
};

/* Passes that -O3 lacks. Those known to miscompile, such as newgvn and gvn-sink, stay out. */
static const char *const extras[] = {
  "dfa-jump-threading", "gvn-hoist", "irce", "sink", "slsr", "nary-reassociate",
  "separate-const-offset-from-gep", "flatten-cfg", "loop(loop-versioning-licm)", "loop-unroll<O2>"};

/* The steps worth running again or elsewhere, and where. */
static const step mobile[] = {
  STEP_SROA_2, STEP_CSE_2, STEP_THREAD_2, STEP_COMBINE_2, STEP_COMBINE_WIDE, STEP_REASSOCIATE,
  STEP_CONSTRAINTS, STEP_ROTATE_1, STEP_LICM_1, STEP_UNSWITCH, STEP_INDVARS, STEP_UNROLL_FULL,
  STEP_GVN, STEP_SCCP, STEP_DSE, STEP_CFG_4, STEP_VECTORIZE, STEP_SLP, STEP_UNROLL};
static const step anchors[] = {
  STEP_CSE_2, STEP_CONSTRAINTS, STEP_COMBINE_3, STEP_GVN, STEP_COMBINE_5, STEP_CFG_5,
  STEP_COMBINE_8, STEP_LICM_3};

static const struct {
  step step;
  double weight;
} drop_weights[] = {
  {STEP_VECTORIZE, 1}, {STEP_SLP, 2}, {STEP_UNROLL, 2}, {STEP_UNROLL_FULL, 1}, {STEP_LSR, 5},
  {STEP_SCHEDULER, 2}, {STEP_MACHINE_LICM, 1}, {STEP_MACHINE_CSE, 1}, {STEP_CODEGEN_PREPARE, 1},
  {STEP_GVN, 2}, {STEP_REASSOCIATE, 1}, {STEP_INDVARS, 1}, {STEP_LOOP_IDIOM, 1}, {STEP_SROA_1, 0.05},
  {STEP_INLINE, 0.1}};
// clang-format on

/* FastISel and the other back ends contract multiply-adds differently, and are never faster. */
static const modifier NEVER_DROPPED =
    STEP_BIT(STEP_CODEGEN) | STEP_BIT(STEP_SELECTION_DAG) | STEP_BIT(STEP_GREEDY);
static const double DROP_WEIGHT = 0.3, EXTRA_WEIGHT = 0.08, REPEAT_WEIGHT = 0.08,
                    MOVE_WEIGHT = 0.04;

static struct {
  edit all[MOST_EDITS];
  unsigned count;
  GHashTable *by_name; /* to index + 1 */
} catalogue;

static void add(edit e) {
  assert(catalogue.count < MOST_EDITS);
  catalogue.all[catalogue.count++] = e;
  g_hash_table_insert(catalogue.by_name, (char *)e.name, GUINT_TO_POINTER(catalogue.count));
}

static void add_drop(step s) {
  double weight = DROP_WEIGHT;
  for (size_t i = 0; i < G_N_ELEMENTS(drop_weights); i++)
    if (drop_weights[i].step == s) weight = drop_weights[i].weight;
  add((edit){g_strconcat("drop ", step_name(s), NULL), EDIT_DROP, g_intern_string(step_name(s)),
             .step = s, .weight = weight});
}

static void add_after(step anchor) {
  for (size_t i = 0; i < G_N_ELEMENTS(extras); i++)
    add((edit){g_strdup_printf("add %s after %s", extras[i], step_name(anchor)), EDIT_ADD,
               .text = extras[i], .anchor = anchor, .weight = EXTRA_WEIGHT});
  for (size_t i = 0; i < G_N_ELEMENTS(mobile); i++) {
    const char *name = step_name(mobile[i]), *text = pipeline_step_new(mobile[i]);
    add((edit){g_strdup_printf("repeat %s after %s", name, step_name(anchor)), EDIT_ADD,
               .text = text, .anchor = anchor, .weight = REPEAT_WEIGHT});
    if (mobile[i] != anchor)
      add((edit){g_strdup_printf("move %s after %s", name, step_name(anchor)), EDIT_MOVE,
                 g_intern_string(name), text, mobile[i], anchor, MOVE_WEIGHT});
  }
}

static void fill_catalogue(void) {
  if (catalogue.by_name) return;
  catalogue.by_name = g_hash_table_new(g_str_hash, g_str_equal);
  for (size_t i = 0; i < G_N_ELEMENTS(settings); i++)
    add((edit){settings[i].name, settings[i].kind, g_intern_string(settings[i].dial),
               settings[i].text, .weight = settings[i].weight});
  for (step s = 0; s < STEP_COUNT; s++)
    if (!modifier_keeps(NEVER_DROPPED, s)) add_drop(s);
  for (size_t i = 0; i < G_N_ELEMENTS(anchors); i++) add_after(anchors[i]);
}

unsigned edit_count(void) {
  fill_catalogue();
  return catalogue.count;
}

const edit *edit_at(unsigned index) {
  fill_catalogue();
  return &catalogue.all[index];
}

int edit_named(const char *name) {
  fill_catalogue();
  return GPOINTER_TO_INT(g_hash_table_lookup(catalogue.by_name, name)) - 1;
}

int edit_dropping(step s) {
  g_autofree char *name = g_strconcat("drop ", step_name(s), NULL);
  return edit_named(name);
}

bool edit_is_in_passes(const edit *e) {
  if (e->kind == EDIT_DROP) return e->step < STEP_CODEGEN;
  return e->kind != EDIT_PASS_OPTION && e->kind != EDIT_BACKEND_OPTION;
}
