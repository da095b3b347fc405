#include "runtime/tier/batches.h"

#include "runtime/crash_guard.h"
#include <stdlib.h>

enum { MOST_MEMBERS = 16, MOST_INSTRUCTIONS = 2000, MOST_INSTRUCTIONS_AHEAD = 500 };
/* What a compilation of its own costs, with the guest's wait, in instructions compiled. */
static double SETUP_COST = 120;
static double LEAST_CHANCE_ALONG = 0.4, LEAST_CHANCE_AHEAD = 0.1;

typedef struct {
  uint32_t function;
  double chance; /* that it will be called */
} guess;

struct batches {
  engine *engine;
  bool probes;
  batch_filter *wanted;
  void *context;
  GArray *ahead; /* of guess; the last is next, since the guest is nearest to it */
  bool *taken;   /* by function */
};

batches *batches_new(engine *e, bool probes, batch_filter *wanted, void *context) {
  batches *b = g_new(batches, 1);
  if (getenv("JT_SETUP")) SETUP_COST = atof(getenv("JT_SETUP"));
  if (getenv("JT_ALONG")) LEAST_CHANCE_ALONG = atof(getenv("JT_ALONG"));
  if (getenv("JT_AHEAD")) LEAST_CHANCE_AHEAD = atof(getenv("JT_AHEAD"));
  *b = (batches){e,
                 probes,
                 wanted,
                 context,
                 g_array_new(FALSE, FALSE, sizeof(guess)),
                 g_new0(bool, e->program->function_count)};
  return b;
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

static bool is_open(const batches *b, uint32_t function) {
  return !b->taken[function] && !the_channel()->functions[function].code &&
         !b->engine->functions[function].pending && b->wanted(b->context, function);
}

/* Appends them in reverse, so that the first call is on top. */
static void guess_callees(batches *b, guess caller, GArray *guesses) {
  program *p = b->engine->program;
  const shape *s = shape_of(p, &p->symbols[caller.function]);
  g_autofree double *chances = chances_new(s);
  for (unsigned i = s->call_count; i-- > 0;) {
    guess callee = {s->calls[i].callee, caller.chance * MIN(chances[s->calls[i].block], 1)};
    if (callee.chance >= LEAST_CHANCE_AHEAD && is_open(b, callee.function))
      g_array_append_val(guesses, callee);
  }
}

static guess pop(GArray *guesses) {
  guess top = g_array_index(guesses, guess, guesses->len - 1);
  g_array_set_size(guesses, guesses->len - 1);
  return top;
}

static unsigned size_of(batches *b, uint32_t function) {
  program *p = b->engine->program;
  crash_guard_blame(p->file, ir_name(p->symbols[function].value));
  return shape_of(p, &p->symbols[function])->size;
}

static unsigned take(batches *b, guess member, GArray *members, GArray *guesses) {
  b->taken[member.function] = true;
  g_array_append_val(members, member.function);
  unsigned size = size_of(b, member.function);
  guess_callees(b, member, guesses);
  return size;
}

static artifact *compile(batches *b, const GArray *members) {
  g_autoptr(artifact) code = engine_compile_baseline(b->engine, members, b->probes, NULL);
  if (!code || !engine_install(b->engine, code, NULL)) return NULL;
  for (unsigned i = 0; i < members->len; i++)
    engine_enter(b->engine, g_array_index(members, uint32_t, i), 0);
  return g_steal_pointer(&code);
}

artifact *batches_compile(batches *b, uint32_t function) {
  g_autoptr(GArray) members = g_array_new(FALSE, FALSE, sizeof(uint32_t));
  g_autoptr(GArray) guesses = g_array_new(FALSE, FALSE, sizeof(guess));
  g_autoptr(GArray) later = g_array_new(FALSE, FALSE, sizeof(guess));
  take(b, (guess){function, 1}, members, guesses);
  for (unsigned size = 0; guesses->len;) {
    guess next = pop(guesses);
    if (!is_open(b, next.function)) continue;
    bool along = members->len < MOST_MEMBERS && size < MOST_INSTRUCTIONS &&
                 next.chance >= LEAST_CHANCE_ALONG &&
                 next.chance * SETUP_COST >= (1 - next.chance) * size_of(b, next.function);
    if (along)
      size += take(b, next, members, guesses);
    else
      g_array_append_val(later, next);
  }
  while (later->len) {
    guess next = pop(later);
    if (b->engine->spare_core) g_array_append_val(b->ahead, next);
  }
  artifact *code = compile(b, members);
  if (!code && engine_need_baseline(b->engine, function, b->probes))
    engine_enter(b->engine, function, 0);
  return code;
}

artifact *batches_compile_ahead(batches *b) {
  g_autoptr(GArray) members = g_array_new(FALSE, FALSE, sizeof(uint32_t));
  for (unsigned size = 0;
       b->ahead->len && members->len < MOST_MEMBERS && size < MOST_INSTRUCTIONS_AHEAD;) {
    guess next = pop(b->ahead);
    /* A guest that needs something else would have to wait for a large function. */
    if (is_open(b, next.function) &&
        size_of(b, next.function) * (1 - next.chance) < (int)MOST_INSTRUCTIONS_AHEAD)
      size += take(b, next, members, b->ahead);
  }
  return members->len ? compile(b, members) : NULL;
}
