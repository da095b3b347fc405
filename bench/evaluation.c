#include "bench/evaluation.h"

#include <math.h>

#define METRIC_AS_ROW(id, key, name, unit) {key, name, unit},
static const struct {
  const char *key, *name, *unit;
} metrics[] = {METRICS(METRIC_AS_ROW)};

const char *metric_key(metric m) { return metrics[m].key; }
const char *metric_name(metric m) { return metrics[m].name; }
const char *metric_unit(metric m) { return metrics[m].unit; }

#define VERDICT_AS_NAME(id, name) name,
const char *verdict_name(verdict v) {
  static const char *const names[] = {VERDICTS(VERDICT_AS_NAME)};
  return names[v];
}

static unsigned standing_count(const evaluation *e) {
  return suite_count(e->suite) * e->contenders->len;
}

evaluation *evaluation_new(const suite *s, GArray *contenders) {
  evaluation *e = g_new(evaluation, 1);
  *e = (evaluation){.suite = s, .contenders = g_array_ref(contenders)};
  e->standings = g_new0(standing, standing_count(e));
  for (unsigned i = 0; i < standing_count(e); i++)
    e->standings[i].samples = g_array_new(FALSE, FALSE, sizeof(sample));
  return e;
}

void evaluation_free(evaluation *e) {
  if (!e) return;
  for (unsigned i = 0; i < standing_count(e); i++) {
    g_free(e->standings[i].reason);
    g_array_unref(e->standings[i].samples);
  }
  g_free(e->standings);
  g_array_unref(e->contenders);
  g_free(e);
}

static double value_of(const evaluation *e, unsigned index, unsigned who, metric m,
                       unsigned round) {
  const standing *s = evaluation_standing(e, index, who);
  return s->verdict == VERDICT_RIGHT ? g_array_index(s->samples, sample, round).value[m] : NAN;
}

estimate evaluation_measure(const evaluation *e, unsigned index, unsigned who, metric m) {
  g_autofree double *values = g_new(double, e->rounds);
  for (unsigned round = 0; round < e->rounds; round++)
    values[round] = value_of(e, index, who, m, round);
  return estimate_of(values, e->rounds);
}

static double ratio_in(const evaluation *e, unsigned index, unsigned who, unsigned against,
                       metric m, unsigned round) {
  double reference = value_of(e, index, against, m, round);
  return reference > 0 ? value_of(e, index, who, m, round) / reference : NAN;
}

estimate evaluation_ratio(const evaluation *e, unsigned index, unsigned who, unsigned against,
                          metric m) {
  g_autofree double *ratios = g_new(double, e->rounds);
  for (unsigned round = 0; round < e->rounds; round++)
    ratios[round] = ratio_in(e, index, who, against, m, round);
  return estimate_of(ratios, e->rounds);
}

overall_ratio evaluation_overall(const evaluation *e, unsigned who, unsigned against, metric m) {
  overall_ratio overall = {.worst = NAN};
  g_autofree double *rounds = g_new0(double, e->rounds);
  for (unsigned index = 0; index < suite_count(e->suite); index++) {
    double ratio = evaluation_ratio(e, index, who, against, m).mean;
    if (isnan(ratio)) continue;
    if (overall.cases++ == 0 || ratio > overall.worst) {
      overall.worst = ratio;
      overall.worst_label = suite_case_at(e->suite, index)->label;
    }
    for (unsigned round = 0; round < e->rounds; round++)
      rounds[round] += log(ratio_in(e, index, who, against, m, round));
  }
  for (unsigned round = 0; overall.cases && round < e->rounds; round++)
    rounds[round] = exp(rounds[round] / overall.cases);
  overall.ratio = estimate_of(rounds, overall.cases ? e->rounds : 0);
  return overall;
}

bool evaluation_check(const evaluation *e, GError **error) {
  for (unsigned index = 0; index < suite_count(e->suite); index++)
    for (unsigned who = 0; who < e->contenders->len; who++) {
      const standing *s = evaluation_standing(e, index, who);
      const contender *c = evaluation_contender(e, who);
      if (s->verdict != VERDICT_RIGHT && !runner_is_peer(c->runner))
        return fail(error, "%s under %s: %s: %s", suite_case_at(e->suite, index)->label, c->name,
                    verdict_name(s->verdict), s->reason);
    }
  return true;
}

/* JSON has no NaN, so an unknown bound is null. */
static json_t *estimate_json_new(estimate x) {
  return json_pack("{s:o?,s:o?,s:o?}", "mean", json_real(x.mean), "low", json_real(x.low), "high",
                   json_real(x.high));
}

static json_t *ratio_json_new(estimate ratio) {
  json_t *json = estimate_json_new(ratio);
  json_object_set_new(json, "within_noise", json_boolean(estimate_is_within_noise(ratio)));
  return json;
}

static json_t *standing_json_new(const evaluation *e, unsigned index, unsigned who) {
  const standing *s = evaluation_standing(e, index, who);
  json_t *json = json_pack("{s:s,s:s,s:s*}", "contender", evaluation_contender(e, who)->name,
                           "verdict", verdict_name(s->verdict), "reason", s->reason);
  for (metric m = 0; m < METRIC_COUNT; m++) {
    estimate measure = evaluation_measure(e, index, who, m);
    if (isnan(measure.mean)) continue;
    json_t *entry = estimate_json_new(measure), *samples = json_array();
    for (unsigned round = 0; round < e->rounds; round++)
      json_array_append_new(samples, json_real(value_of(e, index, who, m, round)));
    json_object_set_new(entry, "samples", samples);
    estimate ratio = evaluation_ratio(e, index, who, 0, m);
    if (who && !isnan(ratio.mean)) json_object_set_new(entry, "ratio", ratio_json_new(ratio));
    json_object_set_new(json, metric_key(m), entry);
  }
  return json;
}

static json_t *summary_json_new(const evaluation *e, unsigned who) {
  json_t *json = json_pack("{s:s}", "contender", evaluation_contender(e, who)->name);
  for (metric m = 0; m < METRIC_COUNT; m++) {
    overall_ratio overall = evaluation_overall(e, who, 0, m);
    if (!overall.cases) continue;
    json_t *entry = ratio_json_new(overall.ratio);
    json_object_set_new(entry, "worst", json_real(overall.worst));
    json_object_set_new(entry, "programs", json_integer(overall.cases));
    json_object_set_new(json, metric_key(m), entry);
  }
  return json;
}

json_t *evaluation_json_new(const evaluation *e, const char *mode) {
  json_t *programs = json_array(), *summary = json_array();
  for (unsigned index = 0; index < suite_count(e->suite); index++) {
    json_t *results = json_array();
    for (unsigned who = 0; who < e->contenders->len; who++)
      json_array_append_new(results, standing_json_new(e, index, who));
    g_autofree char *name = g_utf8_make_valid(suite_case_at(e->suite, index)->label, -1);
    json_array_append_new(programs, json_pack("{s:s,s:o}", "name", name, "results", results));
  }
  for (unsigned who = 1; who < e->contenders->len; who++)
    json_array_append_new(summary, summary_json_new(e, who));
  return json_pack("{s:s,s:i,s:s,s:s,s:i,s:s,s:o,s:o}", "format", EVALUATION_FORMAT, "version",
                   EVALUATION_VERSION, "llvm", JITUNE_LLVM_VERSION, "mode", mode, "runs",
                   (int)e->rounds, "reference", evaluation_contender(e, 0)->name, "summary",
                   summary, "programs", programs);
}
