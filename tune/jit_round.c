/* Fresh runs of the programs, as `jitune eval` makes them. Each round records a new profile. */
#include "bench/evaluate.h"
#include "tune/method.h"

#include <math.h>

static bool add_contender(const tuning *t, const rival *r, GArray *contenders, GError **error) {
  g_autofree char *path =
      r->plan ? NULL : g_strdup_printf("%s/%u.model", t->folder, contenders->len);
  contenders_add(contenders, r->name, RUNNER_JITUNE_PROFILED, r->plan, path);
  return !path || model_save(r->model, path, error);
}

static double mean_of(const evaluation *e, unsigned who, metric m) {
  double sum = 0;
  for (unsigned index = 0; index < suite_count(e->suite); index++)
    sum += log(evaluation_measure(e, index, who, m).mean);
  return exp(sum / suite_count(e->suite));
}

static char *failure_new(const evaluation *e, unsigned who) {
  for (unsigned index = 0; index < suite_count(e->suite); index++) {
    const standing *s = evaluation_standing(e, index, who);
    if (s->verdict != VERDICT_RIGHT)
      return g_strdup_printf("%s: %s: %s", suite_case_at(e->suite, index)->label,
                             verdict_name(s->verdict), s->reason);
  }
  return NULL;
}

bool jit_round(tuning *t, const rival *rivals, unsigned count, unsigned round, round_result *result,
               GError **error) {
  const tune_options *o = t->options;
  g_autoptr(GArray) contenders = contenders_new();
  for (unsigned place = 0; place < count; place++)
    if (!add_contender(t, &rivals[rival_at(place, count, round)], contenders, error)) return false;
  evaluate_options how = {.jitune = o->jitune,
                          .rounds = 1,
                          .limit_seconds = t->timeout_ms / 1000,
                          .ignore_output = o->ignore_output,
                          .quiet = true};
  GError *cause = NULL;
  g_autoptr(evaluation) e = evaluate(o->programs, contenders, &how, &cause);
  if (!e) return stopped_by(cause, error);
  g_autofree char *failure = failure_new(e, 0);
  if (failure) return fail(error, "%s", failure);
  for (unsigned place = 0; place < count; place++) {
    unsigned who = rival_at(place, count, round);
    result->costs[who] =
        mean_of(e, place, o->objective == OBJECTIVE_TOTAL ? METRIC_TOTAL : METRIC_RUN);
    if (who + 1 == count) result->failure = failure_new(e, place);
  }
  for (unsigned index = 0; index < suite_count(o->programs); index++)
    result->each_ms += evaluation_measure(e, index, 0, METRIC_WALL).mean;
  t->run_ms = mean_of(e, 0, METRIC_RUN);
  return true;
}
