#include "tune/confirm.h"

#include "runtime/clock.h"

#include <math.h>
#include <string.h>

/* A row of costs for each round. */
typedef struct {
  GArray *costs;
  unsigned count, rounds;
} table;

static const double *row(const table *all, unsigned round) {
  return &g_array_index(all->costs, double, (size_t)round * all->count);
}

static estimate ratio_of(const table *all, unsigned who, unsigned against) {
  g_autofree double *ratios = g_new(double, all->rounds + 1);
  for (unsigned round = 0; round < all->rounds; round++)
    ratios[round] = row(all, round)[who] / row(all, round)[against];
  return estimate_of(ratios, all->rounds);
}

static bool repeats_exactly(const table *all) {
  return memcmp(row(all, 0), row(all, 1),
                (size_t)(all->rounds - 1) * all->count * sizeof(double)) == 0;
}

static bool wants_more(const tuning *t, const table *all, const budget *b, double round_ms) {
  if (t->report->rejection || all->rounds >= t->options->most_runs) return false;
  return all->rounds < FEWEST_RUNS || (budget_left_ms(b) > round_ms && !repeats_exactly(all));
}

static bool play_rounds(tuning *t, round_function *play, const rival *rivals, const budget *b,
                        table *all, GError **error) {
  g_autofree double *costs = g_new(double, all->count);
  for (double round_ms = 0; wants_more(t, all, b, round_ms); all->rounds++) {
    g_autofree char *note = g_strdup_printf("confirming, run %u", all->rounds + 1);
    budget_show(b, note);
    double start_ms = wall_ms();
    round_result result = {.costs = costs};
    if (budget_is_interrupted() || !play(t, rivals, all->count, all->rounds, &result, error))
      return false;
    round_ms = wall_ms() - start_ms;
    g_array_append_vals(all->costs, costs, all->count);
    if (result.failure) t->report->rejection = g_strconcat("it went wrong: ", result.failure, NULL);
    g_free(result.failure);
  }
  return true;
}

/* One that went wrong is the worst. */
static unsigned best_start(const table *all, const rival *rivals) {
  unsigned best = all->count;
  for (unsigned who = 0; who < all->count; who++)
    if (rivals[who].is_start && (best == all->count || isnan(ratio_of(all, best, 0).mean) ||
                                 ratio_of(all, who, best).mean < 1))
      best = who;
  return best;
}

bool confirm(tuning *t, round_function *play, const GArray *rivals, const budget *b,
             const rival **better, GError **error) {
  const rival *first = &g_array_index(rivals, rival, 0);
  g_autoptr(GArray) costs = g_array_new(FALSE, FALSE, sizeof(double));
  table all = {costs, rivals->len, 0};
  GError *cause = NULL;
  if (!play_rounds(t, play, first, b, &all, &cause) && cause) return stopped_by(cause, error);
  tune_report *report = t->report;
  unsigned tuned = all.count - 1, start = best_start(&all, first);
  report->runs = all.rounds;
  if (!report->rejection && all.rounds < MIN(FEWEST_RUNS, t->options->most_runs))
    report->rejection = g_strdup("its confirmation was interrupted");
  for (unsigned who = 0; !report->rejection && who < tuned; who++)
    g_array_append_val(report->comparisons,
                       ((tune_comparison){g_strdup(first[who].name), ratio_of(&all, tuned, who)}));
  if (!report->rejection && ratio_of(&all, tuned, start).mean >= 1)
    report->rejection = g_strdup_printf("it is no better than %s", first[start].name);
  *better = report->rejection ? &first[start] : NULL;
  return true;
}
