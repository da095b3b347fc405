#include "tune/harvest.h"

#include <math.h>

/* A function with this share of the run speaks for the whole program. */
static const double DOMINANT_SHARE = 0.95;

/* Returns the number of steps that the plan keeps. */
static unsigned pin_recipe(model *m, const char *function, const recipe *r, const entrant *e) {
  static const double WILDEST_SCORE = 10;
  g_auto(owned_plan) p = recipe_plan_new(r);
  pins_remove(&m->pins, function);
  pins_add(&m->pins, &(pin){function, p, e->compile_ratio, exp(fmax(e->score, -WILDEST_SCORE))});
  return (unsigned)__builtin_popcountll(p.modifier);
}

static int by_falling_share(const void *left, const void *right) {
  double a = ((const tune_finding *)left)->share, b = ((const tune_finding *)right)->share;
  return (a < b) - (a > b);
}

void harvest(const ledger *l, const char *as_others, model *m, tune_report *report) {
  for (unsigned i = m->pins.all->len; i-- > 0;) /* these were pinned to save compile time */
    if (!pins_at(&m->pins, i)->plan.passes) g_array_remove_index(m->pins.all, i);
  pins_set_level(&m->pins, PIN_OTHERS, "O3");
  const contest *only = NULL;
  double total = 0;
  for (unsigned i = 0; i < l->contests->len; i++) {
    const contest *c = l->contests->pdata[i];
    const char *function = g_strcmp0(c->name, as_others) == 0 ? PIN_OTHERS : c->name;
    const entrant *champion = contest_champion(c);
    report->experiments += c->entrants->len;
    total += c->share;
    if (!champion) {
      pins_set_level(&m->pins, function, "O3");
      continue;
    }
    if (c->share >= DOMINANT_SHARE && function == c->name) only = c;
    tune_finding found = {g_strdup(function), recipe_text_new(&champion->recipe), c->share,
                          exp(champion->score),
                          pin_recipe(m, function, &champion->shrunk, champion)};
    g_array_append_val(report->findings, found);
    report->pinned_functions += *function != 0;
  }
  if (only && only->share >= DOMINANT_SHARE * total)
    pin_recipe(m, PIN_OTHERS, &contest_champion(only)->recipe, contest_champion(only));
  g_array_sort(report->findings, by_falling_share);
}
