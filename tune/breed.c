#include "tune/breed.h"

#include <math.h>

enum { SWEEPS = 12, TRIES = 30, MOST_NEW_EDITS = 5 };
/* A disaster tells no more about an edit than a clear loss does. */
static const double WORST_SCORE = 0.08, RIDGE = 1;
/* An edit with this effect is taken up nearly always. */
static const double CLEAR_EFFECT = 0.01;
static const double BORROWING_CHANCE = 0.15, REFINING_CHANCE = 0.25;

typedef struct {
  double effect[MOST_EDITS]; /* on the score */
  double uses[MOST_EDITS];
} credit;

/* Ridge regression of the scores on the edits, by coordinate descent. */
static void assign_credit(const contest *c, credit *found) {
  g_autoptr(GPtrArray) users = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
  for (unsigned e = 0; e < edit_count(); e++)
    g_ptr_array_add(users, g_array_new(FALSE, FALSE, sizeof(unsigned)));
  g_autofree double *residuals = g_new(double, c->entrants->len + 1);
  for (unsigned i = 0; i < c->entrants->len; i++) {
    const entrant *each = contest_at(c, i);
    residuals[i] = each->failed ? WORST_SCORE : fmin(each->score, WORST_SCORE);
    if (!each->failed && !each->runs) continue;
    /* One edit among very many has hardly been tried. */
    double use = fmin(1, 2.0 * (double)MOST_NEW_EDITS / (1 + recipe_size(&each->recipe)));
    use *= use;
    FOR_EACH_EDIT (e, &each->recipe) {
      g_array_append_val(users->pdata[e], i);
      found->uses[e] += use;
    }
  }
  for (unsigned turn = 0; turn < SWEEPS * edit_count(); turn++) {
    unsigned e = turn % edit_count();
    const GArray *rows = users->pdata[e];
    double sum = -RIDGE * found->effect[e];
    for (unsigned r = 0; r < rows->len; r++) sum += residuals[g_array_index(rows, unsigned, r)];
    double change = sum / (rows->len + RIDGE);
    for (unsigned r = 0; r < rows->len; r++) residuals[g_array_index(rows, unsigned, r)] -= change;
    found->effect[e] += change;
  }
}

static bool chance(const breeder *b, double p) { return g_rand_double(b->dice) < p; }

static unsigned draw(const breeder *b, const double *weights) {
  double total = 0;
  for (unsigned e = 0; e < edit_count(); e++) total += weights[e];
  double point = g_rand_double(b->dice) * total;
  for (unsigned e = 0; e < edit_count(); e++)
    if ((point -= weights[e]) < 0) return e;
  return MOST_EDITS;
}

static void add_drawn(const breeder *b, const double *weights, recipe *r) {
  unsigned e = draw(b, weights);
  if (e < MOST_EDITS) recipe_add(r, e);
}

/* How likely each edit is to be drawn, for each reason to try one. */
typedef struct {
  double fresh[MOST_EDITS], promising[MOST_EDITS], borrowed[MOST_EDITS];
} odds;

static void set_odds(const breeder *b, const credit *known, const recipe *parent, odds *o) {
  for (unsigned i = 0; i < b->contests->len; i++) {
    const entrant *leader = contest_leader(b->contests->pdata[i]);
    if (!leader) continue;
    FOR_EACH_EDIT (e, &leader->recipe) o->borrowed[e] -= leader->score / pow(1 + known->uses[e], 2);
  }
  for (unsigned e = 0; e < edit_count(); e++) {
    if (recipe_has(parent, e) || (b->passes_only && !edit_is_in_passes(edit_at(e)))) {
      o->borrowed[e] = 0;
      continue;
    }
    double harm = fmax(known->effect[e], 0) / CLEAR_EFFECT;
    o->fresh[e] = edit_at(e)->weight / pow(1 + known->uses[e], 2) / (1 + harm);
    o->promising[e] = pow(fmin(known->effect[e], 0), 2) / (1 + known->uses[e]);
  }
}

static recipe child_of(const breeder *b, const credit *known, const odds *o, const recipe *parent) {
  recipe child = *parent;
  bool refining = b->settling || chance(b, REFINING_CHANCE);
  FOR_EACH_EDIT (e, parent) {
    double doubt = 1 / (1 + exp(-3 * known->effect[e] / CLEAR_EFFECT));
    if (chance(b, doubt * (refining ? 0.8 : 0.2))) recipe_remove(&child, e);
  }
  while (chance(b, refining ? 0.6 : 0.3)) add_drawn(b, o->promising, &child);
  if (refining) return child;
  for (int n = g_rand_int_range(b->dice, 2, MOST_NEW_EDITS + 1); n > 0; n--)
    add_drawn(b, chance(b, BORROWING_CHANCE) ? o->borrowed : o->fresh, &child);
  return child;
}

bool recipe_is_new(const recipe *r, const contest *c, const rig_target *target) {
  for (unsigned i = 0; i < target->count; i++)
    if (recipe_equal(&target->attempts[i].recipe, r)) return false;
  return !contest_find(c, r);
}

void breed(const breeder *b, const contest *c, unsigned count, rig_target *target) {
  if (!count) return;
  g_autofree credit *known = g_new0(credit, 1);
  g_autofree odds *o = g_new0(odds, 1);
  const entrant *leader = contest_leader(c);
  const recipe parent = leader ? leader->recipe : (recipe){0};
  assign_credit(c, known);
  set_odds(b, known, &parent, o);
  for (unsigned i = 0; count && i < TRIES; i++) {
    recipe child = child_of(b, known, o, &parent);
    if (!recipe_is_new(&child, c, target)) continue;
    rig_target_add(target, &child);
    count--;
  }
}
