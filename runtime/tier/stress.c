#include "core/level.h"
#include "runtime/extract/facts.h"
#include "runtime/guest/calls.h"
#include "runtime/tier/tierings.h"

enum { VERSIONS = 3, LOOPS_REPLACED = 4 };

typedef struct {
  tiering base;
  uint64_t seed;
  GHashTable *rounds; /* function -> how often its entry was asked for */
  GHashTable *loops;  /* function -> how many of its loops were replaced */
  facts_scan *facts;
} stress;

/* Each decision has a generator of its own, so that none depends on the order of the others. */
static GRand *dice_new(const stress *s, uint32_t function, int loop, unsigned round) {
  const guint32 seeds[] = {(guint32)s->seed, (guint32)(s->seed >> 32), function, (guint32)loop,
                           round};
  return g_rand_new_with_seed_array(seeds, G_N_ELEMENTS(seeds));
}

static unsigned tally(GHashTable *table, uint32_t function, unsigned more) {
  unsigned before = GPOINTER_TO_UINT(g_hash_table_lookup(table, GUINT_TO_POINTER(function)));
  g_hash_table_insert(table, GUINT_TO_POINTER(function), GUINT_TO_POINTER(before + more));
  return before;
}

static void order_at_random(engine *e, GRand *dice, uint32_t function, int loop) {
  order o = {function, loop, (unsigned)g_rand_int_range(dice, LEVEL_WARM, LEVEL_COUNT),
             g_rand_boolean(dice), .has_modifier = true};
  o.hints.hotness_ms = level_typical_hotness_ms(o.level) / 8;
  double kept = g_rand_double_range(dice, 0.1, 1.1);
  for (step s = 0; s < STEP_COUNT; s++)
    if (g_rand_double(dice) < kept) o.modifier |= STEP_BIT(s);
  engine_order(e, &o);
}

/* 1 to `most`, with each order of magnitude as likely as the next. */
static int32_t some_count(GRand *dice, int most_bits) {
  return g_rand_int_range(dice, 1, 1 + (1 << g_rand_int_range(dice, 0, most_bits + 1)));
}

static void enter(stress *s, engine *e, uint32_t function) {
  unsigned round = tally(s->rounds, function, 0);
  g_autoptr(GRand) dice = dice_new(s, function, NO_LOOP, VERSIONS + 1 + round);
  engine_enter(e, function, round > VERSIONS ? 0 : some_count(dice, 4 * (int)round));
}

static void arm_loops(stress *s, engine *e, uint32_t function) {
  for (unsigned l = 0; l < e->functions[function].loop_count && !e->program->debug_info; l++) {
    loop_slot *slot = &e->loop_slots[function][l];
    if (!slot->frame_offsets) continue;
    g_autoptr(GRand) dice = dice_new(s, function, (int)l, 1);
    slot->trips_left = some_count(dice, 12);
    slot->code = guest_count_trips;
  }
}

static void entry_needed(tiering *self, engine *e, uint32_t function) {
  stress *s = (stress *)self;
  if (!s->facts) s->facts = facts_scan_new(e->program);
  while (facts_scan_step(s->facts)) continue;
  unsigned round = tally(s->rounds, function, 1);
  g_autoptr(GRand) dice = dice_new(s, function, NO_LOOP, round);
  /* A function that runs only once gets either the baseline and its loops replaced, or a modifier.
   */
  bool has_loops = shape_of(e->program, &e->program->symbols[function])->graph->loop_count;
  if (round > 0 || g_rand_double(dice) < (has_loops ? 0.25 : 0.6)) {
    order_at_random(e, dice, function, NO_LOOP);
  } else if (engine_need_baseline(e, function, true)) {
    arm_loops(s, e, function);
    enter(s, e, function);
  }
}

static void release_loop(engine *e, loop_slot *slot) {
  slot->version++;
  e->answered = true;
}

static void loop_needed(tiering *self, engine *e, loop_slot *slot) {
  stress *s = (stress *)self;
  g_autoptr(GRand) dice = dice_new(s, slot->function, slot->loop, 0);
  if (tally(s->loops, slot->function, 1) < LOOPS_REPLACED)
    order_at_random(e, dice, slot->function, slot->loop);
  else
    release_loop(e, slot);
}

static void compiled(tiering *self, engine *e, const order_result *result) {
  uint32_t function = result->order.function;
  engine_accept(e, result);
  if (result->order.loop != NO_LOOP) release_loop(e, &e->loop_slots[function][result->order.loop]);
  /* Another thread's request for the entry is dropped while any order is pending. */
  if (the_channel()->functions[function].code) return;
  if (e->functions[function].whole.address || engine_need_baseline(e, function, true))
    enter((stress *)self, e, function);
}

tiering *tiering_stress_new(uint64_t seed) {
  stress *s = g_new(stress, 1);
  *s = (stress){{.entry_needed = entry_needed, .loop_needed = loop_needed, .compiled = compiled},
                seed,
                g_hash_table_new(NULL, NULL),
                g_hash_table_new(NULL, NULL),
                NULL};
  return &s->base;
}
