#include "runtime/order.h"

#include "features/scan.h"
#include "runtime/clock.h"
#include "runtime/extract/attributes.h"
#include "runtime/extract/continuation.h"
#include "runtime/extract/counts.h"
#include "runtime/extract/weights.h"

#include <string.h>

enum { HUGE_UNIT_BLOCKS = 8000, HUGE_BLOCK = 10000, HUGE_LOCALS_BY_BLOCKS = 10000000 };

/* A unit too large for its features to describe gets only steps that take close to linear time.
 * sroa visits the blocks for each local, and the optimising back end is quadratic in a block. */
static modifier huge_unit_steps(const features *vector, const shape *s) {
  modifier steps = STEP_BIT(STEP_CSE_1) | STEP_BIT(STEP_INLINE);
  if ((uint64_t)vector->value[FEATURE_LOCALS] * s->graph->block_count < HUGE_LOCALS_BY_BLOCKS)
    steps |= STEP_BIT(STEP_SROA_1);
  for (unsigned b = 0; b < s->graph->block_count; b++)
    if (s->blocks[b].size > HUGE_BLOCK) return steps;
  return steps | STEP_BIT(STEP_CODEGEN) | STEP_BIT(STEP_GREEDY);
}

static void call_self_directly(copy *c) {
  for (unsigned i = 0; i < c->calls->len; i++) {
    const call_site *site = &g_array_index(c->calls, call_site, i);
    if (site->callee == c->source)
      LLVMSetOperand(site->call, (unsigned)LLVMGetNumOperands(site->call) - 1, c->function);
  }
}

bool order_extract(program *p, const order *o, order_unit *extracted, GError **error) {
  symbol *function = &p->symbols[o->function];
  extracted->unit = unit_new(p, true);
  g_autoptr(copy) c = copy_new(extracted->unit, function, name_of(NAME_CODE, o->function).text);
  g_autofree double *counts = counts_new(c->shape, counters_of(p, function));
  weights_apply(c, counts);
  extracted->profiled = counts[0] > 0;
  g_autoptr(region) within = o->loop == NO_LOOP ? NULL : region_new(c->shape, o->loop);
  if (o->loop == NO_LOOP)
    call_self_directly(c);
  else if (!within || !o->frame_offsets ||
           !continuation_make(c, within, o->frame_offsets, o->replaceable))
    return fail(error, "the loop cannot be replaced");
  attribute_remove(c->function, "alwaysinline");
  weights_note_runs(c, counts, 1, within);
  extracted->optional_imports = imports_add_profitable(c, counts, within, &o->hints);
  copy_resolve_labels(extracted->unit, c->function);
  extracted->root = c->function;
  return true;
}

void order_unit_clear(order_unit *extracted) {
  g_clear_pointer(&extracted->optional_imports, g_ptr_array_unref);
  g_clear_pointer(&extracted->unit, unit_free);
}

GBytes *order_unit_compile(order_unit *extracted, compiler *c, const plan *p, GError **error) {
  bool inlines = modifier_keeps(p->modifier, STEP_INLINE);
  for (unsigned i = 0; i < extracted->optional_imports->len; i++) {
    attribute_remove(extracted->optional_imports->pdata[i], "alwaysinline");
    attribute_add(extracted->optional_imports->pdata[i], inlines ? "alwaysinline" : "noinline", 0);
  }
  return unit_compile(extracted->unit, c, p, error);
}

GBytes *order_compile(program *p, compiler *c, policy *chooser, const order *o,
                      order_report *report, GError **error) {
  double start_ms = cpu_ms();
  g_auto(order_unit) extracted = {0};
  if (!order_extract(p, o, &extracted, error)) return NULL;
  report->features =
      features_of_unit(extracted.root, extracted.profiled ? extracted.unit->block_runs : NULL);
  bool huge = report->features.value[FEATURE_INSTRUCTIONS] == feature_limit(FEATURE_INSTRUCTIONS) ||
              report->features.value[FEATURE_BLOCKS] > HUGE_UNIT_BLOCKS;
  plan fixed = plan_from_modifier(
      huge ? huge_unit_steps(&report->features, p->symbols[o->function].shape) : o->modifier);
  if (o->plan && !huge) fixed = *o->plan;
  policy_query query = {&report->features, o->level, o->hotness_ms,
                        program_link_name(p->symbols[o->function].value)};
  report->choice = huge || o->has_modifier || o->plan ? policy_estimate(&fixed, &report->features)
                                                      : chooser->choose(chooser, &query);
  const plan *chosen = &report->choice.plan;
  report->has_modifier = !chosen->passes || strcmp(chosen->passes, "default<O2>") == 0;
  GBytes *object = order_unit_compile(&extracted, c, chosen, error);
  report->compile_ms = cpu_ms() - start_ms;
  return object;
}
