/* The searches that draw their modifiers beforehand and learn nothing on the way. */
#include "collect/proposal.h"

enum { RANDOM_MODIFIERS = 20000, RANDOM_NULL_POSITION = 2, RANDOM_EXPIRY = 50 };
enum { PROGRESSIVE_MODIFIERS = 2000 };
static const double PROGRESSIVE_FINAL_DROP_CHANCE = 0.25;

GArray *sequence_random_new(uint32_t seed) {
  g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
  GArray *sequence = g_array_new(FALSE, FALSE, sizeof(modifier));
  for (unsigned i = 0; i < RANDOM_MODIFIERS; i++) {
    modifier high = g_rand_int(dice), m = (high << 32 | g_rand_int(dice)) & MODIFIER_O2;
    g_array_append_val(sequence, m);
  }
  return sequence;
}

GArray *sequence_progressive_new(uint32_t seed) {
  g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
  g_autoptr(GHashTable) drawn = g_hash_table_new(NULL, NULL);
  GArray *sequence = g_array_new(FALSE, FALSE, sizeof(modifier));
  while (sequence->len < PROGRESSIVE_MODIFIERS) {
    double drop_chance =
        PROGRESSIVE_FINAL_DROP_CHANCE * sequence->len / (double)PROGRESSIVE_MODIFIERS;
    modifier m = MODIFIER_O2;
    for (step s = 0; s < STEP_COUNT; s++)
      if (g_rand_double(dice) < drop_chance) m &= ~STEP_BIT(s);
    if (g_hash_table_add(drawn, (void *)m)) g_array_append_val(sequence, m);
  }
  return sequence;
}

static bool has_expired(const search *s, modifier m) {
  return s->options.kind == SEARCH_RANDOM && m != MODIFIER_O2 &&
         (uintptr_t)g_hash_table_lookup(s->uses, (void *)m) >= RANDOM_EXPIRY;
}

void propose_in_sequence(proposal *p) {
  const search *s = p->search;
  bool random = s->options.kind == SEARCH_RANDOM;
  for (unsigned i = 0; i < s->sequence->len; i++) {
    /* The null modifier is each function's third, however many before it have expired. */
    if (random && p->function->attempts->len + p->count == RANDOM_NULL_POSITION &&
        !proposal_add(p, MODIFIER_O2))
      return;
    modifier m = g_array_index(s->sequence, modifier, i);
    if (!has_expired(s, m) && !proposal_add(p, m)) return;
  }
}
