#include "runtime/extract/counts.h"

#include "runtime/channel.h"

static bool edge_is_counted(const shape *s, unsigned to) {
  return s->blocks[to].counter != NO_COUNTER && s->graph->blocks[to].predecessor_count == 1;
}

double counts_edge(const shape *s, const double *counts, unsigned block, unsigned successor) {
  const cfg_block *from = &s->graph->blocks[block];
  unsigned to = from->successors[successor];
  if (from->successor_count == 1) return counts[block];
  if (s->blocks[to].is_pad) return 0;
  if (from->successor_count > 2)
    return MIN(counts[block], counts[to] / s->graph->blocks[to].predecessor_count);
  unsigned other = from->successors[1 - successor];
  if (s->blocks[other].is_pad) return counts[block];
  if (edge_is_counted(s, to)) return MIN(counts[block], counts[to]);
  return edge_is_counted(s, other) ? MAX(0, counts[block] - counts[other]) : counts[block] / 2;
}

double *counts_new(const shape *s, const uint32_t *counters) {
  const cfg *graph = s->graph;
  double *counts = g_new0(double, graph->block_count);
  if (!counters) return counts;
  for (unsigned b = 0; b < graph->block_count; b++)
    if (s->blocks[b].counter != NO_COUNTER) counts[b] = counters[s->blocks[b].counter];
  for (unsigned i = 0; i < graph->order_count; i++) {
    unsigned b = graph->order[i];
    for (unsigned e = 0; e < graph->blocks[b].successor_count; e++) {
      unsigned to = graph->blocks[b].successors[e];
      if (s->blocks[to].counter == NO_COUNTER) counts[to] += counts_edge(s, counts, b, e);
    }
  }
  return counts;
}

const uint32_t *counters_of(program *p, symbol *function) {
  if (function->kind != SYMBOL_FUNCTION) return NULL;
  const function_slot *slot = &the_channel()->functions[program_ordinal(p, function)];
  return slot->counter_count == shape_of(p, function)->counter_count ? slot->counters : NULL;
}

uintptr_t counters_usual_target(const shape *s, const uint32_t *counters, unsigned site) {
  const uint32_t *ring = counters + shape_target_cursor(s, site) + 1;
  for (unsigned candidate = 0; candidate < TARGET_RING; candidate++) {
    unsigned votes = 0;
    for (unsigned i = 0; i < TARGET_RING; i++) votes += ring[i] == ring[candidate];
    if (votes * 4 >= TARGET_RING * 3) return ring[candidate];
  }
  return 0;
}
