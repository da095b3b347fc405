#include "tune/shrink.h"

#include <math.h>

typedef struct {
  rig *rig;
  rig_target *target;
  const contest *contest;
  const entrant *champion;
  const budget *budget;
} shrinking;

static void toggle(recipe *r, unsigned e) {
  if (recipe_has(r, e))
    recipe_remove(r, e);
  else
    recipe_add(r, e);
}

/* Both of these try changes on top of each other, and say how many they made, and how many of those
 * were harmless before the first that was not. */
typedef struct {
  unsigned tried, harmless;
} finding;

static bool compare_code(const shrinking *s, recipe r, const unsigned *changes, unsigned count,
                         finding *found, GError **error) {
  *found = (finding){MIN(count, MIN(s->rig->compilers, RIG_SLOTS - 1)), 0};
  rig_target_add(s->target, &s->champion->recipe);
  for (unsigned i = 0; i < found->tried; i++) {
    toggle(&r, changes[i]);
    rig_target_add(s->target, &r);
  }
  if (!s->rig->compile(s->rig, s->budget, error)) return false;
  const attempt *a = s->target->attempts;
  for (unsigned i = 1; i <= found->tried; i++)
    if (!a[i].failed && a[i].code == a[0].code) found->harmless = i;
  return true;
}

static bool compare_scores(const shrinking *s, recipe r, unsigned change, finding *found,
                           GError **error) {
  bool exact = contest_is_exact(s->contest);
  toggle(&r, change);
  for (unsigned i = 0; i < (exact ? 1 : RIG_SLOTS); i++)
    rig_target_add(s->target, i % 2 ? &s->champion->recipe : &r);
  if (!s->rig->measure(s->rig, s->budget, error)) return false;
  double loss = exact ? -s->champion->score : 0;
  for (unsigned i = 0; i < s->target->count; i++) {
    const attempt *a = &s->target->attempts[i];
    loss += a->failed ? NAN : log(a->ratio) * (i % 2 ? -1 : 1);
  }
  *found = (finding){1, loss <= 0};
  return true;
}

static bool make_harmless(const shrinking *s, const GArray *changes, recipe *r, GError **error) {
  for (unsigned next = 0; next < changes->len;) {
    const unsigned *rest = &g_array_index(changes, unsigned, next);
    finding found;
    rig_clear_attempts(s->rig);
    if (!(s->rig->compilers ? compare_code(s, *r, rest, changes->len - next, &found, error)
                            : compare_scores(s, *r, *rest, &found, error)))
      return false;
    for (unsigned i = 0; i < found.harmless; i++) toggle(r, rest[i]);
    next += MIN(found.harmless + 1, found.tried);
    budget_show(s->budget, "shrinking the best plans");
  }
  return true;
}

static bool shrink_edits(const shrinking *s, entrant *champion, GError **error) {
  g_autoptr(GArray) changes = g_array_new(FALSE, FALSE, sizeof(unsigned));
  FOR_EACH_EDIT (e, &champion->recipe) g_array_append_val(changes, e);
  recipe fewer = champion->recipe;
  bool finished = make_harmless(s, changes, &fewer, error);
  if (!recipe_equal(&fewer, &champion->recipe)) {
    entrant *twin = contest_find(s->contest, &fewer);
    if (twin) twin->recipe = twin->shrunk = champion->recipe;
    champion->recipe = champion->shrunk = fewer;
  }
  return finished;
}

static bool shrink_steps(const shrinking *s, entrant *champion, GError **error) {
  if (!*s->contest->name || !(s->rig->compilers || contest_is_exact(s->contest))) return true;
  g_auto(owned_plan) p = recipe_plan_new(&champion->shrunk);
  g_autoptr(GArray) changes = g_array_new(FALSE, FALSE, sizeof(unsigned));
  /* From the end, so that of two steps that can do the same work, the earlier stays. */
  for (step each = STEP_CODEGEN; each-- > 0;) {
    unsigned e = (unsigned)edit_dropping(each);
    if (modifier_keeps(p.modifier, each) && each != STEP_INLINE && each != STEP_SROA_1)
      g_array_append_val(changes, e);
  }
  return make_harmless(s, changes, &champion->shrunk, error);
}

bool shrink_champions(rig *r, contest *const *contests, const budget *b, GError **error) {
  for (unsigned turn = 0; turn < 2 * r->count; turn++) {
    unsigned i = turn % r->count;
    entrant *champion = contest_champion(contests[i]);
    shrinking s = {r, &r->targets[i], contests[i], champion, b};
    if (champion && !(turn < r->count ? shrink_edits : shrink_steps)(&s, champion, error))
      return false;
  }
  return true;
}
