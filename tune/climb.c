#include "tune/climb.h"

#include "runtime/clock.h"
#include "tune/breed.h"
#include "tune/shrink.h"

#include <limits.h>
#include <math.h>

enum { NEWCOMERS = 4, FINAL_ROUNDS = 3, FINALIST_SLOTS = 2, COMPILE_PASSES = 3 };
/* Parts of a last sitting. */
static const double SETTLING_SHARE = 0.12, SHRINKING_SHARE = 0.12, MOST_FINAL_SHARE = 0.3;
/* How long a round may compile, over how long it measures. */
static const double COMPILE_OVER_MEASURE = 1.5;
static const double OPTIMISM = -1.5, SAVE_EVERY_MS = 2000;

typedef struct {
  ledger *ledger;
  rig *rig;
  const climb_options *options;
  const budget *budget;
  contest *contests[RIG_TARGETS];
  breeder breeder;
  bool in_final;
  unsigned played;
  double round_ms; /* of the last one */
} sitting;

static bool is_live(const entrant *e) { return !e->failed && !e->retired; }

static unsigned newcomers_of(const contest *c) {
  unsigned count = 0;
  for (unsigned i = 0; i < c->entrants->len; i++)
    count += is_live(contest_at(c, i)) && !contest_at(c, i)->runs;
  return count;
}

/* Code that is known already is not measured again, but shows that the edits did nothing. */
static void admit(contest *c, const rig_target *t, const attempt *a) {
  entrant *e = contest_add(c, &a->recipe);
  e->failed = a->failed;
  e->compile_ratio = a->compile_ratio;
  c->credit_ms -= t->compile_ms * (a->failed ? RIG_PATIENCE : a->compile_ratio);
  bool known = a->code == t->reference_code;
  for (entrant *twin = contest_at(c, 0); !known && twin < e; twin++) {
    if (!(known = twin->code == a->code)) continue;
    e->score = twin->score;
    if (recipe_size(&a->recipe) >= recipe_size(&twin->recipe)) continue;
    e->recipe = e->shrunk = twin->recipe;
    twin->recipe = twin->shrunk = a->recipe;
  }
  e->retired = known;
  e->runs = known;
  e->code = known ? 0 : a->code;
}

static void propose(sitting *s, contest *c, rig_target *t) {
  unsigned room = NEWCOMERS - MIN(newcomers_of(c), NEWCOMERS);
  if (t->compile_ms > 0) room = (unsigned)CLAMP(c->credit_ms / t->compile_ms, 0, room);
  const GArray *starts = s->options->starts;
  for (unsigned i = 0; starts && i < starts->len && t->count < room; i++)
    if (recipe_is_new(&g_array_index(starts, recipe, i), c, t))
      rig_target_add(t, &g_array_index(starts, recipe, i));
  breed(&s->breeder, c, room - t->count, t);
}

/* Compile time goes to the targets by their shares, and is enough for one recipe each compiler. */
static void give_credit(sitting *s) {
  double total_ms = COMPILE_OVER_MEASURE * s->rig->measure_ms * s->rig->compilers,
         least_ms = INFINITY;
  for (const rig_target *t = s->rig->targets; t < s->rig->targets + s->rig->count; t++)
    least_ms = fmin(least_ms, s->rig->compilers * t->compile_ms / t->share);
  for (unsigned i = 0; i < s->rig->count; i++) {
    const rig_target *t = &s->rig->targets[i];
    double *credit_ms = &s->contests[i]->credit_ms;
    *credit_ms = fmin(*credit_ms + t->share * fmax(total_ms, least_ms),
                      NEWCOMERS * COMPILE_PASSES * t->compile_ms);
  }
}

static bool recruit(sitting *s, GError **error) {
  give_credit(s);
  for (unsigned pass = 0; pass < COMPILE_PASSES; pass++) {
    rig_clear_attempts(s->rig);
    for (unsigned i = 0; i < s->rig->count; i++) propose(s, s->contests[i], &s->rig->targets[i]);
    if (!s->rig->compile(s->rig, s->budget, error)) return false;
    for (unsigned i = 0; i < s->rig->count; i++)
      for (unsigned a = 0; a < s->rig->targets[i].count; a++)
        admit(s->contests[i], &s->rig->targets[i], &s->rig->targets[i].attempts[a]);
  }
  return true;
}

/* Those not yet measured in this sitting come first, and then those that could be the best. */
static void fill_slots(const contest *c, rig_target *t) {
  g_autofree bool *taken = g_new0(bool, c->entrants->len + 1);
  while (t->count < RIG_SLOTS) {
    unsigned best = c->entrants->len;
    double lowest = 0;
    for (unsigned i = 0; i < c->entrants->len; i++) {
      const entrant *e = contest_at(c, i);
      if (taken[i] || !is_live(e) || (contest_is_exact(c) && e->runs > 1 && e->code)) continue;
      double bound = e->runs && e->code ? contest_bound(c, e, OPTIMISM) : -INFINITY;
      if (bound >= lowest) continue;
      lowest = bound;
      best = i;
    }
    if (best == c->entrants->len) return;
    taken[best] = true;
    rig_target_add(t, &contest_at(c, best)->recipe);
  }
}

static void fill_final_slots(const contest *c, rig_target *t) {
  for (unsigned i = 0; i < FINALIST_SLOTS * c->entrants->len; i++)
    if (is_live(contest_at(c, i % c->entrants->len)))
      rig_target_add(t, &contest_at(c, i % c->entrants->len)->recipe);
}

static void take_results(contest *c, const rig_target *t) {
  for (const attempt *a = t->attempts; a < t->attempts + t->count; a++) {
    entrant *e = contest_find(c, &a->recipe);
    e->failed |= a->failed;
    e->code = a->code;
    if (!a->failed) contest_record(c, e, a->ratio);
    e->retired = !e->runs;
  }
}

static bool play_round(sitting *s, GError **error) {
  g_rand_set_seed_array(s->breeder.dice, (guint32[]){s->options->seed, s->ledger->rounds}, 2);
  if (!s->in_final && !recruit(s, error)) return false;
  rig_clear_attempts(s->rig);
  for (unsigned i = 0; i < s->rig->count; i++)
    (s->in_final ? fill_final_slots : fill_slots)(s->contests[i], &s->rig->targets[i]);
  if (!s->rig->measure(s->rig, s->budget, error)) return false;
  for (unsigned i = 0; i < s->rig->count; i++) take_results(s->contests[i], &s->rig->targets[i]);
  s->ledger->rounds++;
  g_autofree char *note = g_strdup_printf("round %u, best so far %.3f of -O3", s->ledger->rounds,
                                          ledger_best_ratio(s->ledger));
  budget_show(s->budget, note);
  return wall_ms() - s->ledger->saved_ms < SAVE_EVERY_MS || ledger_save(s->ledger, error);
}

/* Goes on until a round more would mostly lie beyond the time or rounds that are left. */
static bool play_until(sitting *s, double end_ms, unsigned end_round, GError **error) {
  for (; s->played < end_round && wall_ms() + s->round_ms / 2 < end_ms; s->played++) {
    double start_ms = wall_ms();
    if (!play_round(s, error)) return false;
    s->round_ms = wall_ms() - start_ms;
  }
  return true;
}

/* A long sitting can spare the time to try every target without each step. */
static double shrinking_ms(const rig *r, double left_ms) {
  static const double SHORT_SITTING_MS = 30000, SPARE_SHARE = 0.5;
  double needed_ms = 0;
  for (unsigned i = 0; r->compilers && i < r->count; i++)
    if (*r->targets[i].name) needed_ms += r->targets[i].compile_ms * (double)STEP_COUNT / 2;
  return fmax(SHRINKING_SHARE * left_ms,
              fmin(needed_ms, SPARE_SHARE * (left_ms - SHORT_SITTING_MS)));
}

static bool play(sitting *s, GError **error) {
  const climb_options *o = s->options;
  if (!o->last) return play_until(s, wall_ms() + o->length_ms, UINT_MAX, error);
  unsigned rounds = o->most_rounds ? o->most_rounds : UINT_MAX;
  double left_ms = budget_left_ms(s->budget),
         end_ms = wall_ms() + left_ms - shrinking_ms(s->rig, left_ms);
  if (!play_until(s, INFINITY, 1, error)) return false; /* which shows how long measuring takes */
  end_ms -= fmin(s->rig->measure_ms * (double)FINAL_ROUNDS, MOST_FINAL_SHARE * left_ms);
  double settle_ms = wall_ms() + (end_ms - wall_ms()) * (1 - SETTLING_SHARE);
  if (!play_until(s, settle_ms, (unsigned)ceil(rounds * (1 - SETTLING_SHARE)), error)) return false;
  s->breeder.settling = true;
  if (!play_until(s, end_ms, rounds, error)) return false;
  s->in_final = true;
  for (unsigned i = 0; i < s->rig->count; i++) contest_begin_final(s->contests[i]);
  return play_until(s, INFINITY, s->played + FINAL_ROUNDS, error) &&
         shrink_champions(s->rig, s->contests, s->budget, error);
}

bool climb(ledger *l, rig *r, const climb_options *options, const budget *b, GError **error) {
  g_autoptr(GRand) dice = g_rand_new_with_seed(0);
  sitting s = {l, r, options, b, .breeder = {dice, l->contests, r->passes_only, false}};
  for (unsigned i = 0; i < r->count; i++) {
    s.contests[i] = ledger_contest(l, r->targets[i].name);
    s.contests[i]->share = r->targets[i].share;
    contest_begin_sitting(s.contests[i]);
  }
  GError *cause = NULL;
  if (r->count) play(&s, &cause);
  bool saved = ledger_save(l, cause ? NULL : error);
  if (cause) g_propagate_error(error, cause);
  return saved && !cause;
}
