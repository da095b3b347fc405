/* Tuning a program that the user's command builds and runs: one pipeline for all of it. */
#include "train/export.h"
#include "tune/climb.h"
#include "tune/harvest.h"
#include "tune/shell.h"

#include <math.h>

#define TARGET_NAME "command"

typedef struct {
  rig base;
  rig_target target;
  const tuning *tuning;
  shell_result expected, reference; /* of -O2, and the latest of -O3 */
  unsigned repeats;                 /* of that score */
} command_rig;

const char *score_name(score_kind kind) {
  static const char *const names[SCORE_COUNT] = {"time", "lower", "higher"};
  return names[kind];
}

static bool run_level(const tuning *t, const char *level, const shell_result *expected,
                      shell_result *result, GError **error) {
  plan p;
  plan_parse(level, &p, NULL);
  return shell_run(t, &p, expected, result, error) &&
         (!*result->failure ||
          fail(error, "the command fails with -%s: %s", level, result->failure));
}

static bool compile(rig *self, const budget *b, GError **error) {
  (void)error;
  for (attempt *a = self->targets->attempts; a < self->targets->attempts + self->targets->count;
       a++) {
    g_auto(owned_plan) p = recipe_plan_new(&a->recipe);
    a->code = plan_identity(&p) | 1;
    a->compile_ratio = 1;
  }
  return !budget_is_spent(b);
}

/* A score that has always come out the same needs no further runs. */
static bool update_reference(command_rig *r, GError **error) {
  enum { STEADY = 3 };
  double before = r->reference.cost;
  if (r->repeats >= STEADY) return true;
  if (!run_level(r->tuning, "O3", &r->expected, &r->reference, error)) return false;
  r->repeats = r->reference.cost == before ? r->repeats + 1 : 0;
  return true;
}

/* -O3 runs before and after the attempts, which evens out a drift. */
static bool measure(rig *self, const budget *b, GError **error) {
  command_rig *r = (command_rig *)self;
  rig_target *t = self->targets;
  if (!compile(self, b, error) || (r->reference.cost == 0 && !update_reference(r, error)))
    return false;
  double before = r->reference.cost;
  for (attempt *a = t->attempts; a < t->attempts + t->count; a++) {
    g_auto(owned_plan) p = recipe_plan_new(&a->recipe);
    shell_result result = {.cost = NAN};
    if (!budget_is_spent(b) && !shell_run(r->tuning, &p, &r->expected, &result, error))
      return false;
    a->failed = *result.failure;
    a->ratio = result.cost;
  }
  if (!budget_is_spent(b) && !update_reference(r, error)) return false;
  self->measure_ms = r->reference.wall_ms * (t->count + 1);
  for (attempt *a = t->attempts; a < t->attempts + t->count; a++)
    a->ratio /= (before + r->reference.cost) / 2;
  return true;
}

/* The command may count compile time too, so the model's lean plans are worth a try. */
static GArray *starts_new(const model *m, bool passes_only) {
  GArray *starts = g_array_new(FALSE, FALSE, sizeof(recipe));
  for (unsigned level = LEVEL_WARM; level < LEVEL_COUNT; level++) {
    recipe r = recipe_from_modifier(m->levels[level].fixed.modifier |
                                    (passes_only ? MODIFIER_BACK_END : 0));
    g_array_append_val(starts, r);
  }
  return starts;
}

bool command_search(tuning *t, const budget *b, model *m, GError **error) {
  const command_options *c = &t->options->command;
  g_autofree char *subject =
      g_strdup_printf("`%s%s%s` (--score %s%s)", c->build ? c->build : "", c->build ? "; " : "",
                      c->run, score_name(c->score), c->passes_only ? " --passes-only" : "");
  g_autoptr(ledger) l = ledger_open(t->report->state, subject, error);
  if (!l) return false;
  command_rig r = {{compile, measure, NULL, &r.target, 1, .passes_only = c->passes_only},
                   {.name = TARGET_NAME, .share = 1},
                   .tuning = t};
  g_autoptr(GArray) starts = starts_new(m, c->passes_only);
  climb_options how = {t->options->seed, starts, .most_rounds = t->options->most_rounds,
                       .last = true};
  if (run_level(t, "O2", NULL, &r.expected, error) ? !climb(l, &r.base, &how, b, error)
                                                   : !budget_is_interrupted())
    return false;
  harvest(l, TARGET_NAME, m, t->report);
  return true;
}

bool command_round(tuning *t, const rival *rivals, unsigned count, unsigned round,
                   round_result *result, GError **error) {
  shell_result first;
  if (!run_level(t, rivals->plan, NULL, &first, error)) return false;
  result->costs[0] = first.cost;
  result->each_ms = first.wall_ms;
  for (unsigned place = 1; place < count; place++) {
    unsigned who = rival_at(place, count, round);
    plan p = {0};
    if (rivals[who].plan)
      plan_parse(rivals[who].plan, &p, NULL);
    else
      p = export_best(rivals[who].model, LEVEL_BASELINE).plan;
    shell_result ran;
    if (!shell_run(t, &p, &first, &ran, error)) return false;
    result->costs[who] = ran.cost;
    if (who + 1 == count && *ran.failure) result->failure = g_strdup(ran.failure);
  }
  return true;
}
