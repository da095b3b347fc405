#include "runtime/extract/weights.h"

#include "runtime/extract/counts.h"

#include <math.h>
#include <string.h>

static const double FEWEST_RUNS = 16;
static const double WEIGHT_TOTAL = 1 << 24;
/* The share of a branch's runs that is spread evenly over its edges. Which cases a switch takes
 * changes more in the course of a run than which way a test goes. */
static const double TEST_DOUBT = 1.0 / 512, SWITCH_DOUBT = 1.0 / 8;

void weights_set(unit *u, LLVMValueRef branch, const double *weights, unsigned count) {
  LLVMContextRef context = u->program->context;
  double total = 0;
  for (unsigned i = 0; i < count; i++) total += weights[i];
  g_autofree LLVMMetadataRef *operands = g_new(LLVMMetadataRef, count + 1);
  operands[0] = LLVMMDStringInContext2(context, "branch_weights", strlen("branch_weights"));
  for (unsigned i = 0; i < count; i++)
    operands[i + 1] = LLVMValueAsMetadata(
        LLVMConstInt(u->i32, 1 + (uint32_t)(weights[i] / total * WEIGHT_TOTAL), false));
  LLVMSetMetadata(branch, LLVMGetMDKindIDInContext(context, "prof", strlen("prof")),
                  LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, operands, count + 1)));
}

void weights_apply(copy *c, const double *counts) {
  const cfg *graph = c->shape->graph;
  for (unsigned b = 0; b < graph->block_count; b++) {
    unsigned edges = graph->blocks[b].successor_count;
    if (edges < 2 || counts[b] < FEWEST_RUNS) continue;
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(c->blocks[b]);
    if (ir_is_call(branch)) continue;
    double doubt = counts[b] * (edges == 2 ? TEST_DOUBT : SWITCH_DOUBT) + 1;
    g_autofree double *weights = g_new(double, edges);
    for (unsigned e = 0; e < edges; e++)
      weights[e] = counts_edge(c->shape, counts, b, e) + doubt / edges;
    weights_set(c->unit, branch, weights, edges);
  }
}

void weights_note_runs(copy *c, const double *counts, double scale, const region *within) {
  for (unsigned b = 0; b < c->shape->graph->block_count; b++)
    if (!within || region_contains(within, b))
      g_hash_table_insert(c->unit->block_runs, c->blocks[b],
                          (void *)(uintptr_t)ceil(counts[b] * scale));
}
