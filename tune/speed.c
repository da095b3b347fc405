/* The search for speed. Each program gets several sittings, each on the profile of another run, so
 * that a plan which only suits one version of a unit does not last. */
#include "bench/child.h"
#include "bench/contender.h"
#include "core/profile.h"
#include "runtime/clock.h"
#include "tune/climb.h"
#include "tune/harvest.h"
#include "tune/jit_rig.h"

/* A sitting lasts at least this many times its setting up; code piles up within one. */
static const double SITTING_OVER_SETUP = 6, LONGEST_SITTING_MS = 60000;
/* Of a program's time; the last sitting also settles and shrinks. */
static const double SITTING_SHARE = 0.2, LAST_SITTING_OVER_OTHERS = 1.3;

static GVariant *profile_new(const tuning *t, const job *j, GError **error) {
  g_autofree char *path = g_build_filename(t->folder, "profile", NULL);
  g_autoptr(GPtrArray) commands =
      recording_commands_new(j, t->options->jitune, "--record-profile", path);
  child_command command = {.argv = commands->pdata[0],
                           .directory = j->directory,
                           .input = j->input,
                           .limit_seconds = t->timeout_ms / 1000};
  child_result result;
  GError *cause = NULL;
  if (child_run(&command, &result, &cause)) return sealed_load(&profile_format, path, error);
  stopped_by(cause, error);
  return NULL;
}

static rig *rig_new(const tuning *t, const ledger *l, const job *j, const budget *b,
                    GError **error) {
  g_autoptr(GVariant) profile = profile_new(t, j, error);
  g_autofree const char **named = g_new0(const char *, l->contests->len + 1);
  for (unsigned i = 0; i < l->contests->len; i++)
    named[i] = ((const contest *)l->contests->pdata[i])->name;
  return profile ? jit_rig_new(j, &(jit_rig_options){t->horizon_ms, profile, named}, b, error)
                 : NULL;
}

static bool search_program(const tuning *t, ledger *l, const job *j, const budget *b,
                           GError **error) {
  double usual_ms = MIN(SITTING_SHARE * budget_left_ms(b), LONGEST_SITTING_MS);
  climb_options how = {.seed = t->options->seed, .most_rounds = t->options->most_rounds};
  while (!how.last && !budget_is_spent(b)) {
    double start_ms = wall_ms();
    GError *cause = NULL;
    g_autoptr(rig) r = rig_new(t, l, j, b, &cause);
    if (!r) return !cause || stopped_by(cause, error);
    double length_ms = MAX(usual_ms, SITTING_OVER_SETUP * (wall_ms() - start_ms));
    how.last = how.most_rounds || !r->count ||
               budget_left_ms(b) < (1 + LAST_SITTING_OVER_OTHERS) * length_ms;
    how.length_ms = length_ms;
    if (!climb(l, r, &how, b, error)) return false;
  }
  return true;
}

static char *subject_new(const suite *programs) {
  GString *names = g_string_new(suite_job(programs, 0)->name);
  for (unsigned i = 1; i < suite_count(programs); i++)
    if (g_strcmp0(suite_job(programs, i)->name, suite_job(programs, i - 1)->name) != 0)
      g_string_append_printf(names, ", %s", suite_job(programs, i)->name);
  return g_string_free(names, FALSE);
}

bool speed_search(tuning *t, const budget *b, model *m, GError **error) {
  const suite *programs = t->options->programs;
  g_autofree char *subject = subject_new(programs);
  g_autoptr(ledger) l = ledger_open(t->report->state, subject, error);
  if (!l) return false;
  for (unsigned i = 0; i < suite_count(programs); i++) {
    budget part = budget_part(b, budget_left_ms(b) / (suite_count(programs) - i));
    if (!search_program(t, l, suite_job(programs, i), &part, error)) return false;
  }
  harvest(l, NULL, m, t->report);
  return true;
}
