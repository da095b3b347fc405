#include "train/ripper.h"

#include "train/predict.h"

#include <math.h>
#include <string.h>

enum { MOST_CONDITIONS = 6, MOST_RULES = 16, OPTIMISATION_ROUNDS = 2, RUNG_COUNT = 32 };
enum { POSSIBLE_CONDITIONS = 2 * FEATURE_COUNT * RUNG_COUNT };

/* Cohen's constants: the share of examples to grow on, how far past its least the description may
 * grow before no more rules are added, and the allowance for redundant conditions. */
static const double GROW_SHARE = 2.0 / 3, SURPLUS_BITS = 64, REDUNDANCY = 0.5;

typedef struct {
  condition conditions[MOST_CONDITIONS];
  unsigned length; /* a rule with no conditions matches nothing */
} rule;

typedef struct {
  rule rules[MOST_RULES];
  unsigned count;
} rule_set;

typedef struct {
  const features *features;
  uint8_t rung[FEATURE_COUNT];
  double weight;
  bool positive;
  enum { SET_ASIDE, GROW, PRUNE } role;
} item;

typedef struct {
  item *items, *end;
  GRand *random;
} induction;

typedef struct {
  double positive, negative;
} mass;

/* Conditions compare with round numbers only: 0, 1, 2, 3, 4, 6, 8, 12, 16, 24 and so on. */
static uint16_t rung_bound(unsigned rung) {
  return (uint16_t)(rung < 2 ? rung : (2 + rung % 2) << (rung / 2 - 1));
}

static uint8_t rung_of(uint16_t value) {
  uint8_t rung = 0;
  while (rung + 1 < RUNG_COUNT && rung_bound(rung + 1U) <= value) rung++;
  return rung;
}

static void mass_add(mass *m, const item *i) {
  *(i->positive ? &m->positive : &m->negative) += i->weight;
}

static rule rule_cut(rule r, unsigned length) {
  r.length = length;
  for (unsigned i = 0; i < length; i++) r.conditions[i].ends_rule = i + 1 == length;
  return r;
}

static bool covers(const rule *r, const item *i) {
  return rules_match(r->conditions, r->length, i->features) != NULL;
}

static bool set_covers(const rule_set *set, const item *i) {
  for (unsigned k = 0; k < set->count; k++)
    if (covers(&set->rules[k], i)) return true;
  return false;
}

/* The bits that it takes to say which `part` of `whole` things are meant. */
static double subset_bits(double whole, double part) {
  if (part <= 0 || part >= whole) return 0;
  return -part * log2(part / whole) - (whole - part) * log2(1 - part / whole);
}

static double description_bits(const induction *in, const rule_set *set) {
  double bits = 0;
  for (unsigned k = 0; k < set->count; k++)
    if (set->rules[k].length)
      bits += REDUNDANCY * (log2(set->rules[k].length + 1) +
                            subset_bits(POSSIBLE_CONDITIONS, set->rules[k].length));
  mass covered = {0}, rest = {0};
  for (const item *i = in->items; i < in->end; i++)
    mass_add(set_covers(set, i) ? &covered : &rest, i);
  /* Naming a subset costs as much as naming its complement; a wrong majority must cost more. */
  double matched = covered.positive + covered.negative;
  bits += covered.negative > covered.positive ? matched : subset_bits(matched, covered.negative);
  double unmatched = rest.positive + rest.negative;
  return bits + (rest.positive > rest.negative ? unmatched : subset_bits(unmatched, rest.positive));
}

/* Splits the examples that the set does not cover. */
static void split(induction *in, const rule_set *set) {
  for (item *i = in->items; i < in->end; i++) {
    i->role = g_rand_double(in->random) < GROW_SHARE ? GROW : PRUNE;
    if (set_covers(set, i)) i->role = SET_ASIDE;
  }
}

static double foil_gain(mass before, mass after) {
  if (after.positive <= 0) return 0;
  return after.positive * log2(after.positive / (after.positive + fmax(after.negative, 0)) *
                               (before.positive + before.negative) / before.positive);
}

static bool best_condition(const induction *in, const rule *r, condition *best) {
  static const double LEAST_GAIN = 1e-6;
  mass histogram[FEATURE_COUNT][RUNG_COUNT] = {0}, all = {0};
  for (const item *i = in->items; i < in->end; i++) {
    if (i->role != GROW || (r->length && !covers(r, i))) continue;
    mass_add(&all, i);
    for (feature f = 0; f < FEATURE_COUNT; f++) mass_add(&histogram[f][i->rung[f]], i);
  }
  double most = LEAST_GAIN;
  for (feature f = 0; f < FEATURE_COUNT; f++) {
    mass below = {0};
    for (unsigned rung = 1; rung < RUNG_COUNT; rung++) {
      below.positive += histogram[f][rung - 1].positive;
      below.negative += histogram[f][rung - 1].negative;
      mass sides[] = {below, {all.positive - below.positive, all.negative - below.negative}};
      for (uint8_t at_least = 0; at_least < 2; at_least++) {
        double gain = foil_gain(all, sides[at_least]);
        if (gain <= most) continue;
        most = gain;
        *best = (condition){(uint16_t)f, rung_bound(rung), at_least, 0};
      }
    }
  }
  return most > LEAST_GAIN;
}

static rule grow(const induction *in, rule r) {
  for (condition next = {0}; r.length < MOST_CONDITIONS && best_condition(in, &r, &next);) {
    r.conditions[r.length] = next;
    r = rule_cut(r, r.length + 1);
  }
  return r;
}

/* A new rule is pruned for its own precision; a rival to an old one, for the whole set's errors. */
static rule prune(const induction *in, rule grown, bool is_rival) {
  rule best = grown;
  double most = -INFINITY;
  for (unsigned length = 1; length <= grown.length; length++) {
    rule r = rule_cut(grown, length);
    mass m = {0};
    for (const item *i = in->items; i < in->end; i++)
      if (i->role == PRUNE && covers(&r, i)) mass_add(&m, i);
    double value = (m.positive - m.negative) / (is_rival ? 1 : m.positive + m.negative + 2);
    if (value <= most) continue;
    most = value;
    best = r;
  }
  return best;
}

static void add_rules(induction *in, rule_set *set) {
  double least = description_bits(in, set);
  while (set->count < MOST_RULES) {
    split(in, set);
    rule r = prune(in, grow(in, (rule){0}), false);
    mass m = {0};
    for (const item *i = in->items; i < in->end; i++)
      if (i->role != SET_ASIDE && covers(&r, i)) mass_add(&m, i);
    if (m.positive <= m.negative) return;
    set->rules[set->count++] = r;
    double bits = description_bits(in, set);
    if (bits > least + SURPLUS_BITS) return;
    least = fmin(least, bits);
  }
}

static void drop_needless_rules(const induction *in, rule_set *set) {
  for (unsigned k = set->count; k-- > 0;) {
    rule_set without = *set;
    without.count--;
    for (unsigned later = k; later < without.count; later++)
      without.rules[later] = set->rules[later + 1];
    if (description_bits(in, &without) <= description_bits(in, set)) *set = without;
  }
}

/* Each rule competes with one grown afresh and one grown from itself. */
static void optimise(induction *in, rule_set *set) {
  for (unsigned k = 0; k < set->count; k++) {
    rule_set rival = *set;
    rival.rules[k].length = 0;
    split(in, &rival);
    const rule starts[] = {{.length = 0}, set->rules[k]};
    for (size_t i = 0; i < G_N_ELEMENTS(starts); i++) {
      rival.rules[k] = prune(in, grow(in, starts[i]), true);
      if (description_bits(in, &rival) < description_bits(in, set)) *set = rival;
    }
  }
}

bool ripper_induce(const labelled *examples, unsigned count, uint32_t seed, GArray *conditions) {
  double total = 0, squares = 0, true_weight = 0;
  for (const labelled *e = examples; e < examples + count; e++) {
    total += e->weight;
    squares += e->weight * e->weight;
    if (e->label) true_weight += e->weight;
  }
  bool default_label = 2 * true_weight >= total;

  g_autofree item *items = g_new(item, count + 1);
  for (unsigned k = 0; k < count; k++) {
    /* Description lengths count examples, so the weights add up to their effective number. */
    items[k] = (item){.features = examples[k].features,
                      .weight = examples[k].weight * total / squares,
                      .positive = examples[k].label != default_label};
    for (feature f = 0; f < FEATURE_COUNT; f++)
      items[k].rung[f] = rung_of(examples[k].features->value[f]);
  }
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  induction in = {items, items + count, random};
  rule_set set = {0};
  for (unsigned round = 0; round <= OPTIMISATION_ROUNDS; round++) {
    optimise(&in, &set);
    add_rules(&in, &set);
    drop_needless_rules(&in, &set);
  }
  for (unsigned k = 0; k < set.count; k++)
    g_array_append_vals(conditions, set.rules[k].conditions, set.rules[k].length);
  return default_label;
}
