/* evaluation.h: what repeated runs measured, for each case and contender. Contender 0 is the
 * reference. Every standing that is right holds one sample from each of the same rounds, so ratios
 * pair runs that were made side by side. Nothing is derived from a run with a wrong result. */
#pragma once

#include "bench/contender.h"
#include "train/estimate.h"

#include <jansson.h>

// clang-format off
#define METRICS(X) \
  X(BASELINE_COUNT, "baseline_count", "baseline count", "calls and trips") \
  X(COMPILATIONS, "compilations", "compilations", "count") \
  X(COMPILE, "compile_ms", "compile time", "ms") \
  X(RUN,     "run_ms",     "run time",     "ms") \
  X(TOTAL,   "total_ms",   "total time",   "ms") \
  X(WALL,    "wall_ms",    "wall time",    "ms") \
  X(MEMORY,  "memory_mb",  "peak memory",  "MB")
#define VERDICTS(X) \
  X(RIGHT,     "right") \
  X(UNSUITED,  "not applicable") \
  X(MISSING,   "missing") \
  X(FAILED,    "failed") \
  X(TIMED_OUT, "timed out") \
  X(WRONG,     "wrong output")
// clang-format on

#define METRIC_AS_ID(id, key, name, unit) METRIC_##id,
typedef enum { METRICS(METRIC_AS_ID) METRIC_COUNT } metric;
#define VERDICT_AS_ID(id, name) VERDICT_##id,
typedef enum { VERDICTS(VERDICT_AS_ID) } verdict;

const char *metric_key(metric m);
const char *metric_name(metric m);
const char *metric_unit(metric m);
const char *verdict_name(verdict v);

typedef struct {
  double value[METRIC_COUNT]; /* NaN for what its runner does not measure */
} sample;

typedef struct {
  verdict verdict;
  char *reason;    /* NULL where it is right or not applicable */
  GArray *samples; /* of sample */
} standing;

typedef struct {
  const suite *suite; /* borrowed */
  GArray *contenders;
  unsigned rounds; /* those completed */
  standing *standings;
} evaluation;

evaluation *evaluation_new(const suite *s, GArray *contenders);
void evaluation_free(evaluation *e);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(evaluation, evaluation_free)

static inline const contender *evaluation_contender(const evaluation *e, unsigned who) {
  return &g_array_index(e->contenders, contender, who);
}

static inline standing *evaluation_standing(const evaluation *e, unsigned index, unsigned who) {
  return &e->standings[(size_t)index * e->contenders->len + who];
}

/* A contender's measure on one case, and its ratio to another contender's. NaN where unknown. */
estimate evaluation_measure(const evaluation *e, unsigned index, unsigned who, metric m);
estimate evaluation_ratio(const evaluation *e, unsigned index, unsigned who, unsigned against,
                          metric m);

typedef struct {
  estimate ratio; /* its interval is the noise between rounds, not the spread between programs */
  unsigned cases; /* those on which both were right */
  double worst;
  const char *worst_label; /* NULL without cases */
} overall_ratio;

/* The geometric mean of a contender's ratios over the suite. */
overall_ratio evaluation_overall(const evaluation *e, unsigned who, unsigned against, metric m);

/* Fails, naming the first, if any of jitune's own runs went wrong. */
bool evaluation_check(const evaluation *e, GError **error);

#define EVALUATION_FORMAT "jitune-evaluation"
enum { EVALUATION_VERSION = 1 };

/* All samples and estimates, as docs/evaluation.md describes them. */
json_t *evaluation_json_new(const evaluation *e, const char *mode);
