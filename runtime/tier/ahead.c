#include "runtime/tier/ahead.h"

static const double LEAST_CHANCE_AT_ONCE = 0.7, LEAST_CHANCE = 0.1;
enum { MOST_AT_ONCE = 16 };

typedef struct {
  uint32_t function;
  double chance; /* that it will be called */
} guess;

struct ahead {
  engine *engine;
  bool probes;
  ahead_filter *wanted;
  void *context;
  GArray *likely, *possible; /* of guess; the last is next, since the guest is nearest to it */
};

ahead *ahead_new(engine *e, bool probes, ahead_filter *wanted, void *context) {
  ahead *a = g_new(ahead, 1);
  *a = (ahead){e,
               probes,
               wanted,
               context,
               g_array_new(FALSE, FALSE, sizeof(guess)),
               g_array_new(FALSE, FALSE, sizeof(guess))};
  return a;
}

static bool is_dead_end(const cfg_block *block) {
  return LLVMIsAUnreachableInst(LLVMGetBasicBlockTerminator(block->ref));
}

/* For each block, a guess at the chance that it runs at all. Loops are entered and also left. */
static double *chances_new(const shape *s) {
  const cfg *graph = s->graph;
  double *chances = g_new0(double, graph->block_count);
  chances[0] = 1;
  for (unsigned i = 0; i < graph->order_count; i++) {
    unsigned b = graph->order[i];
    const cfg_block *block = &graph->blocks[b];
    chances[b] = MIN(chances[b], 1);
    unsigned likely = 0;
    for (unsigned e = 0; e < block->successor_count; e++)
      likely += !is_dead_end(&graph->blocks[block->successors[e]]) &&
                !s->blocks[block->successors[e]].is_pad;
    double share = cfg_is_header(graph, b) && likely == 2 ? 0.9
                   : block->loop != NO_LOOP               ? 1.2 / MAX(likely, 1.2)
                                                          : 1.0 / MAX(likely, 1);
    for (unsigned e = 0; e < block->successor_count; e++) {
      unsigned to = block->successors[e];
      bool unlikely = s->blocks[to].is_pad || (likely && is_dead_end(&graph->blocks[to]));
      if (!unlikely) chances[to] += chances[b] * share;
    }
  }
  return chances;
}

static bool is_open(const ahead *a, uint32_t function) {
  return !the_channel()->functions[function].code && !a->engine->functions[function].pending &&
         a->wanted(a->context, function);
}

/* Appends them in reverse, so that the first call is on top. */
static void guess_callees(ahead *a, guess caller, bool guest_waits) {
  program *p = a->engine->program;
  const shape *s = shape_of(p, &p->symbols[caller.function]);
  g_autofree double *chances = s->call_count ? chances_new(s) : NULL;
  for (unsigned i = s->call_count; i-- > 0;) {
    guess callee = {s->calls[i].callee, caller.chance * MIN(chances[s->calls[i].block], 1)};
    if (callee.chance < LEAST_CHANCE || !is_open(a, callee.function)) continue;
    if (guest_waits && callee.chance >= LEAST_CHANCE_AT_ONCE)
      g_array_append_val(a->likely, callee);
    else if (a->engine->spare_core)
      g_array_append_val(a->possible, callee);
  }
}

static bool compile_next(ahead *a, GArray *guesses) {
  while (guesses->len) {
    guess next = g_array_index(guesses, guess, guesses->len - 1);
    g_array_set_size(guesses, guesses->len - 1);
    if (!is_open(a, next.function) ||
        !engine_compile_baseline(a->engine, next.function, a->probes, NULL))
      continue;
    engine_enter(a->engine, next.function, 0);
    guess_callees(a, next, guesses == a->likely);
    return true;
  }
  return false;
}

void ahead_answer(ahead *a, uint32_t function) {
  if (!engine_need_baseline(a->engine, function, a->probes)) return;
  engine_enter(a->engine, function, 0);
  guess_callees(a, (guess){function, 1}, true);
  for (unsigned i = 0; i < MOST_AT_ONCE && compile_next(a, a->likely); i++) continue;
}

bool ahead_compile(ahead *a) { return compile_next(a, a->likely) || compile_next(a, a->possible); }
