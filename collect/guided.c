/* The searches that pick a function's next modifiers from results. */
#include "collect/proposal.h"

#include <math.h>

enum { PARENTS = 3, TRIES = 200, NEIGHBOURS = 5, GREEDY_STRIDE = 3 };

/* Without these, code is several times slower, whatever else a modifier keeps. */
static const modifier ESSENTIAL =
    STEP_BIT(STEP_SROA_1) | STEP_BIT(STEP_INLINE) | STEP_BIT(STEP_CODEGEN) | STEP_BIT(STEP_GREEDY);

static int cheapest_first(const void *left, const void *right) {
  double a = ((const attempt *)left)->cost_ms, b = ((const attempt *)right)->cost_ms;
  return (a > b) - (a < b);
}

static modifier each_with_chance(GRand *dice, double chance) {
  modifier m = 0;
  for (step s = 0; s < STEP_COUNT; s++)
    if (g_rand_double(dice) < chance) m |= STEP_BIT(s);
  return m;
}

/* The first modifiers range from lean to full. Later ones cross the best so far with one of the
 * next best and change a few steps, fewer as results pile up. */
void propose_by_feedback(proposal *p) {
  g_autoptr(GArray) ranked = g_array_copy(p->function->attempts);
  g_array_sort(ranked, cheapest_first);
  bool room = proposal_add(p, MODIFIER_O2);
  for (unsigned i = 0; room && i < TRIES; i++) {
    if (!ranked->len) {
      room =
          proposal_add(p, ESSENTIAL | each_with_chance(p->dice, (double)p->count / (p->most + 1)));
      continue;
    }
    modifier best = g_array_index(ranked, attempt, 0).modifier;
    modifier mate =
        g_array_index(ranked, attempt, g_rand_int_range(p->dice, 0, (int)MIN(ranked->len, PARENTS)))
            .modifier;
    modifier child = best ^ ((best ^ mate) & each_with_chance(p->dice, 0.3));
    double change = 1 / sqrt(4.0 + ranked->len);
    child &= ~each_with_chance(p->dice, change * g_rand_double(p->dice)) | ESSENTIAL;
    child |= each_with_chance(p->dice, change * g_rand_double(p->dice) / 2);
    room = proposal_add(p, child);
  }
}

/* Drops each step alone, and then more and more of them, in the order of what dropping each gained.
 */
void propose_greedily(proposal *p) {
  bool room = proposal_add(p, MODIFIER_O2);
  for (step s = 0; room && s < STEP_COUNT; s++) room = proposal_add(p, MODIFIER_O2 & ~STEP_BIT(s));
  if (p->count) return;
  g_autoptr(GArray) ranked = g_array_copy(p->function->attempts);
  g_array_sort(ranked, cheapest_first);
  modifier kept = MODIFIER_O2;
  for (unsigned i = 0, dropped = 0; room && i < ranked->len; i++) {
    modifier single = g_array_index(ranked, attempt, i).modifier;
    if (__builtin_popcountll(single) != STEP_COUNT - 1) continue;
    kept &= single;
    if (++dropped % GREEDY_STRIDE == 0) room = proposal_add(p, kept);
  }
}

/* Counts are compared as logarithms; a flag that differs weighs as much as a factor of e². */
static double distance(const features *a, const features *b) {
  double sum = 0;
  for (feature f = 0; f < FEATURE_COUNT; f++) {
    double gap = feature_kind_of(f) == KIND_FLAG ? 2.0 * (a->value[f] - b->value[f])
                                                 : log((1.0 + a->value[f]) / (1.0 + b->value[f]));
    sum += gap * gap;
  }
  return sum;
}

/* Starts from the best modifiers of the most similar functions, and goes on by feedback. */
void propose_from_similar(proposal *p) {
  g_autoptr(GArray) neighbours = g_array_new(FALSE, FALSE, sizeof(attempt));
  GHashTableIter each;
  g_hash_table_iter_init(&each, p->search->functions);
  for (void *value; !p->function->attempts->len && g_hash_table_iter_next(&each, NULL, &value);) {
    const function_history *other = value;
    if (other != p->function && isfinite(other->best.cost_ms))
      g_array_append_val(
          neighbours,
          ((attempt){other->best.modifier, distance(&other->features, &p->function->features)}));
  }
  g_array_sort(neighbours, cheapest_first);
  proposal_add(p, MODIFIER_O2);
  for (unsigned i = 0; i < MIN(neighbours->len, NEIGHBOURS); i++)
    proposal_add(p, g_array_index(neighbours, attempt, i).modifier);
  propose_by_feedback(p);
}
