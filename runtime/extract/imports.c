#include "runtime/extract/imports.h"

#include "runtime/extract/attributes.h"
#include "runtime/extract/counts.h"
#include "runtime/extract/promote.h"
#include "runtime/extract/weights.h"

#include <string.h>

/* Sizes are in instructions before any pass. */
static const double TINY = 24;  /* about as much code as a call */
static const double SMALL = 70; /* worth it wherever the call runs at all */
static const double SMALL_IN_LOOP = 200, LARGEST = 900;
enum { GROWTH = 2500, DEEPEST = 12, LARGEST_FRAME_BYTES = 1024 };
static const double CALL_COST = 30;          /* in instructions run */
static const double PAYBACK_MS_EACH = 0.004; /* what an imported instruction must save */
static const double SMALL_FROM_MS = 30;      /* the hotness from which SMALL holds */

typedef struct {
  LLVMValueRef function; /* NULL while its own imports are being chosen */
  unsigned size;         /* with them */
} import;

typedef struct {
  copy *root;
  const import_hints *hints; /* NULL for required imports only */
  GHashTable *imports;       /* symbol -> import */
  GPtrArray *optional;
  double ms_an_instruction; /* 0 without a profile */
  unsigned depth;
  long room;
} importer;

static bool calls_required(program *p, symbol *function, unsigned depth);

static bool is_required(program *p, symbol *function, unsigned depth) {
  return depth < DEEPEST && ir_has_attribute(function->value, "alwaysinline") &&
         (shape_of(p, function)->needs_caller || calls_required(p, function, depth + 1));
}

static bool calls_required(program *p, symbol *function, unsigned depth) {
  const shape *s = shape_of(p, function);
  for (unsigned i = 0; i < s->call_count; i++) {
    symbol *callee = &p->symbols[s->calls[i].callee];
    if (callee != function && is_required(p, callee, depth)) return true;
  }
  return false;
}

bool imports_any_required(program *p, symbol *function) { return calls_required(p, function, 0); }

bool imports_could_take(const shape *s) { return s->inlinable && s->size <= LARGEST; }

static bool may_inline(const importer *im, symbol *callee, LLVMValueRef call) {
  LLVMValueRef root = im->root->source->value, body = callee->value;
  /* clang -O0 marks every function noinline along with optnone. */
  if (ir_has_attribute(body, "noinline") && !ir_has_attribute(body, "optnone")) return false;
  if (LLVMGetCallSiteEnumAttribute(call, IR_FUNCTION_INDEX, ir_attribute_kind("noinline")))
    return false;
  if (LLVMIsACallInst(call) && LLVMGetTailCallKind(call) == LLVMTailCallKindMustTail) return false;
  if (!shape_of(im->root->unit->program, callee)->inlinable) return false;
  if (ir_has_attribute(body, "strictfp") != ir_has_attribute(root, "strictfp")) return false;
  return ir_has_attribute(body, "alwaysinline") ||
         (callee->shape->frame_bytes <= LARGEST_FRAME_BYTES &&
          strcmp(ir_string_attribute(body, "target-features"),
                 ir_string_attribute(root, "target-features")) == 0);
}

static bool was_sampled(const importer *im, const symbol *callee) {
  for (unsigned i = 0; i < SAMPLED_CALLEES; i++)
    if (im->hints->sampled_callees[i] == program_ordinal(im->root->unit->program, callee) + 1)
      return true;
  return false;
}

/* The most instructions that a call which runs this often is worth. */
static unsigned size_allowed(const importer *im, const symbol *callee, double runs, bool in_loop) {
  bool profiled = im->ms_an_instruction > 0;
  if (ir_has_attribute(callee->value, "alwaysinline") &&
      (runs > 0 || !profiled || im->hints->hotness_ms >= SMALL_FROM_MS))
    return UINT_MAX;
  double allowed = runs * CALL_COST * im->ms_an_instruction / PAYBACK_MS_EACH;
  if (!profiled) allowed = in_loop ? SMALL_IN_LOOP : SMALL;
  if (was_sampled(im, callee)) allowed = MAX(allowed, SMALL_IN_LOOP);
  if (im->hints->hotness_ms >= SMALL_FROM_MS) allowed = MAX(allowed, runs > 0 ? SMALL : TINY);
  if (runs > 0) allowed = MAX(allowed, TINY);
  return (unsigned)MIN(MIN(allowed, LARGEST), MAX((double)im->room, TINY));
}

static unsigned add_imports(importer *im, copy *c, const double *counts, double scale,
                            const region *within);

static import *import_new(importer *im, symbol *callee, double runs, bool required) {
  unit *u = im->root->unit;
  import *made = g_new0(import, 1);
  g_hash_table_insert(im->imports, callee, made);
  g_autoptr(copy) c = copy_new(u, callee, "jt.import");
  LLVMSetVisibility(c->function, LLVMDefaultVisibility);
  LLVMSetLinkage(c->function, LLVMInternalLinkage);
  attribute_remove(c->function, "noinline");
  if (!required) g_ptr_array_add(im->optional, c->function);
  g_autofree double *counts =
      counts_new(c->shape, im->hints ? counters_of(u->program, callee) : NULL);
  if (counts[0] > 0)
    weights_apply(c, counts);
  else /* It is called without having run as baseline code; any block may matter. */
    for (unsigned b = 0; b < c->shape->graph->block_count; b++) counts[b] = b == 0 ? 1 : 0.25;
  weights_note_runs(c, counts, runs / counts[0], NULL);
  im->depth++;
  made->size = c->shape->size + add_imports(im, c, counts, runs / counts[0], NULL);
  im->depth--;
  copy_resolve_labels(u, c->function);
  made->function = c->function;
  return made;
}

/* Returns the instructions that it added. */
static unsigned consider(importer *im, copy *c, call_site site, double runs) {
  program *p = c->unit->program;
  bool indirect = !site.callee;
  if (indirect && im->hints && runs > 0) site.callee = promote_target(c, &site);
  if (!site.callee || site.callee == im->root->source || im->depth == DEEPEST) return 0;
  import *known = g_hash_table_lookup(im->imports, site.callee);
  if (known && !known->function) return 0;
  bool required = !indirect && is_required(p, site.callee, 0);
  if (!required) {
    if (!im->hints) return 0;
    unsigned allowed =
        size_allowed(im, site.callee, runs, c->shape->graph->blocks[site.block].loop != NO_LOOP);
    if (!allowed || !may_inline(im, site.callee, site.call) ||
        (known ? known->size : site.callee->shape->size) > allowed)
      return 0;
  }
  im->room -= known ? known->size : site.callee->shape->size;
  if (!known) known = import_new(im, site.callee, runs, required);
  LLVMValueRef call = indirect ? promote_call(c->unit, site.call, site.callee) : site.call;
  LLVMSetOperand(call, (unsigned)LLVMGetNumOperands(call) - 1, known->function);
  c->unit->needs_passes = true;
  return known->size;
}

static int hottest_first(const void *left, const void *right, void *counts) {
  double a = ((const double *)counts)[((const call_site *)left)->block];
  double b = ((const double *)counts)[((const call_site *)right)->block];
  return (a < b) - (a > b);
}

static unsigned add_imports(importer *im, copy *c, const double *counts, double scale,
                            const region *within) {
  g_array_sort_with_data(c->calls, hottest_first, (void *)counts);
  unsigned added = 0;
  for (unsigned i = 0; i < c->calls->len; i++) {
    call_site site = g_array_index(c->calls, call_site, i);
    if (!within || region_contains(within, site.block))
      added += consider(im, c, site, counts[site.block] * scale);
  }
  return added;
}

static GPtrArray *import_into(copy *root, const double *counts, const region *within,
                              const import_hints *hints) {
  g_autoptr(GHashTable) imports = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  importer im = {root, hints, imports, g_ptr_array_new(), 0, 0, GROWTH + root->shape->size / 2};
  double work = 0;
  for (unsigned b = 0; hints && b < root->shape->graph->block_count; b++)
    if (!within || region_contains(within, b)) work += counts[b] * root->shape->blocks[b].size;
  if (hints && work > 0) im.ms_an_instruction = hints->hotness_ms / work;
  add_imports(&im, root, counts, 1, within);
  return im.optional;
}

void imports_add_required(copy *root) {
  g_autofree double *counts = counts_new(root->shape, NULL);
  g_ptr_array_unref(import_into(root, counts, NULL, NULL));
}

GPtrArray *imports_add_profitable(copy *root, const double *counts, const region *within,
                                  const import_hints *hints) {
  return import_into(root, counts, within, hints);
}
