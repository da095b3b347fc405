/* order.h: one optimising compilation, from the request to the object file. The unit that an order
 * describes is the same whatever plan it then gets. */
#pragma once

#include "core/policy.h"
#include "passes/compiler.h"
#include "runtime/extract/imports.h"

typedef struct {
  uint32_t function;
  int loop; /* NO_LOOP for the whole function */
  unsigned level;
  bool replaceable;  /* for a loop: see continuation.h */
  double hotness_ms; /* that the plan is chosen for */
  bool new_phase;    /* it replaces code whose profile is out of date */
  import_hints hints;
  bool has_modifier; /* otherwise the policy chooses */
  modifier modifier;
  const plan *plan;             /* or NULL; it lies in the shared tables, and overrides both */
  long limit_ms;                /* of CPU time, in place of the worker's cap; 0 for that */
  const int32_t *frame_offsets; /* for a loop: those of its slot */
} order;

/* Plain data, since it crosses between processes. */
typedef struct {
  policy_choice choice; /* its plan's pass string is not to be read */
  bool has_modifier;
  features features;
  double compile_ms;
} order_report;

typedef struct {
  unit *unit;
  LLVMValueRef root;
  GPtrArray *optional_imports;
  bool profiled;
} order_unit;

bool order_extract(program *p, const order *o, order_unit *extracted, GError **error);
void order_unit_clear(order_unit *extracted);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(order_unit, order_unit_clear)

/* Changes the unit, so it works once. */
GBytes *order_unit_compile(order_unit *extracted, compiler *c, const plan *p, GError **error);

/* Extracts, chooses a plan and compiles. */
GBytes *order_compile(program *p, compiler *c, policy *chooser, const order *o,
                      order_report *report, GError **error);
