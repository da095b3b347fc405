#include "tune/contest.h"

#include <math.h>
#include <string.h>

static const double USUAL_NOISE = 0.02, WILDEST_DEVIATION = 0.1, COST_OF_AN_EDIT = 0.0005;
static const double LEADER_ERRORS = 1, CHAMPION_ERRORS = 0.8;
enum {
  NOISE_PRIOR = 3,
  CHAMPION_RUNS = 4,
  CARRIED_SAMPLES = 3,
  SURVIVORS = 3,
  FINALISTS = 2,
  MOST_RETIRED = 2000
};

contest *contest_new(const char *name) {
  contest *c = g_new(contest, 1);
  *c = (contest){.name = g_strdup(name), .entrants = g_array_new(FALSE, FALSE, sizeof(entrant))};
  return c;
}

void contest_free(contest *c) {
  g_array_unref(c->entrants);
  g_free(c->name);
  g_free(c);
}

entrant *contest_add(contest *c, const recipe *r) {
  g_array_append_val(c->entrants, ((entrant){.recipe = *r, .shrunk = *r, .compile_ratio = 1}));
  return contest_at(c, c->entrants->len - 1);
}

entrant *contest_find(const contest *c, const recipe *r) {
  for (unsigned i = 0; i < c->entrants->len; i++)
    if (recipe_equal(&contest_at(c, i)->recipe, r)) return contest_at(c, i);
  return NULL;
}

static int ascending(const void *left, const void *right) {
  double a = *(const double *)left, b = *(const double *)right;
  return (a > b) - (a < b);
}

static double mean_of_middle_half(const entrant *e) {
  double sorted[KEPT_SAMPLES], sum = 0;
  memcpy(sorted, e->samples, sizeof sorted);
  qsort(sorted, e->sample_count, sizeof *sorted, ascending);
  unsigned trimmed = e->sample_count / 4;
  for (unsigned i = trimmed; i < e->sample_count - trimmed; i++) sum += sorted[i] - sorted[0];
  return sorted[0] + sum / (e->sample_count - 2 * trimmed);
}

void contest_record(contest *c, entrant *e, double ratio) {
  if (!isfinite(ratio) || ratio <= 0) return;
  double sample = log(ratio), n = e->sample_count;
  if (e->sample_count) {
    c->deviation_sum += fmin(fabs(sample - e->score) * sqrt(n / (n + 1)), WILDEST_DEVIATION);
    c->deviation_count++;
  }
  if (e->on_trial) e->sample_count = 0;
  e->on_trial = false;
  memmove(e->samples + 1, e->samples, sizeof e->samples - sizeof *e->samples);
  e->samples[0] = sample;
  e->sample_count = MIN(e->sample_count + 1, KEPT_SAMPLES);
  e->runs++;
  e->score = mean_of_middle_half(e);
}

bool contest_is_exact(const contest *c) {
  return c->deviation_count >= (double)NOISE_PRIOR && c->deviation_sum == 0;
}

double contest_bound(const contest *c, const entrant *e, double errors) {
  static const double TIE_BREAK = 1e-9;
  if (contest_is_exact(c)) return e->score + TIE_BREAK * recipe_size(&e->recipe);
  double noise = (sqrt(G_PI_2) * c->deviation_sum + USUAL_NOISE * (double)NOISE_PRIOR) /
                 (c->deviation_count + (double)NOISE_PRIOR);
  return e->score + errors * noise / sqrt(e->sample_count) +
         COST_OF_AN_EDIT * recipe_size(&e->recipe);
}

static entrant *best_of(const contest *c, unsigned least_runs, double errors) {
  entrant *best = NULL;
  double lowest = 0;
  for (unsigned i = 0; i < c->entrants->len; i++) {
    entrant *e = contest_at(c, i);
    if (e->failed || e->retired || e->runs < least_runs) continue;
    double bound = contest_bound(c, e, errors);
    if (bound >= lowest) continue;
    lowest = bound;
    best = e;
  }
  return best;
}

entrant *contest_leader(const contest *c) { return best_of(c, 2, LEADER_ERRORS); }

entrant *contest_champion(const contest *c) {
  return best_of(c, contest_is_exact(c) ? 2 : CHAMPION_RUNS, CHAMPION_ERRORS);
}

static void retire_all_but(contest *c, unsigned count) {
  entrant *best[SURVIVORS] = {0};
  for (unsigned i = 0; i < count; i++) {
    best[i] = i == 0 && contest_champion(c) ? contest_champion(c) : best_of(c, 1, LEADER_ERRORS);
    if (best[i]) best[i]->retired = true;
  }
  for (unsigned i = 0; i < c->entrants->len; i++) contest_at(c, i)->retired = true;
  for (unsigned i = 0; i < count; i++)
    if (best[i]) best[i]->retired = false;
}

void contest_begin_final(contest *c) {
  retire_all_but(c, FINALISTS);
  for (unsigned i = 0; i < c->entrants->len; i++) contest_at(c, i)->on_trial = true;
}

void contest_begin_sitting(contest *c) {
  retire_all_but(c, SURVIVORS);
  for (unsigned i = 0; i < c->entrants->len; i++) {
    entrant *e = contest_at(c, i);
    e->code = 0;
    e->on_trial = false;
    e->sample_count = MIN(e->sample_count, CARRIED_SAMPLES);
    for (unsigned s = 0; s < e->sample_count; s++) e->samples[s] = e->score;
  }
  for (unsigned i = 0; c->entrants->len > MOST_RETIRED + SURVIVORS;)
    if (contest_at(c, i)->retired)
      g_array_remove_index(c->entrants, i);
    else
      i++;
}
