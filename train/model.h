/* model.h: a trained model: for each level, a way to choose a modifier and the best fixed one.
 * A model that decodes is consistent: every index is in range and every number is finite, so
 * prediction checks nothing. It needs neither liblinear nor text parsing. */
#pragma once

#include "core/level.h"
#include "core/policy.h"
#include "train/forest.h"
#include "train/pins.h"

#define LEARNERS(X) \
  X(COST, "cost")   \
  X(SVM, "svm")     \
  X(RULES, "rules") \
  X(FOREST, "forest")
#define LEARNER_AS_ID(id, name) LEARNER_##id,
typedef enum { LEARNERS(LEARNER_AS_ID) LEARNER_COUNT } learner;

const char *learner_name(learner l);
bool learner_parse(const char *text, learner *result, GError **error);

/* A modifier with its compile time and run time over -O2's. */
typedef struct {
  modifier modifier;
  double compile_ratio, slowdown;
} member;

/* How compile time is traded for run time. */
typedef struct {
  double balance;          /* the ms of compile time worth spending to save 1 ms of run time */
  double hotness_exponent; /* under 1, each further ms of hotness counts for less */
} tradeoff;

/* What doubling a function's run time would cost, in ms of compile time. */
double tradeoff_stake_ms(tradeoff t, double hotness_ms);

/* What every learner minimises. */
static inline double member_cost_ms(const member *m, double o2_compile_ms, double stake_ms) {
  return o2_compile_ms * m->compile_ratio + stake_ms * m->slowdown;
}

/* One test of a rule. A list of them holds whole rules, one after another. */
typedef struct {
  uint16_t feature, bound;
  uint8_t at_least; /* feature >= bound, or else feature < bound */
  uint8_t ends_rule;
} condition;

/* Decides one step: any rule that matches overturns the default. */
typedef struct {
  uint32_t step, keeps_by_default;
  uint32_t first_condition, condition_count;
  double compile_ratio, slowdown; /* with the step over without it, on average */
} step_filter;

typedef struct {
  member fixed;
  GArray *members; /* of member: the portfolio, the SVM's classes, or the plan that rules amend */
  GArray *linears; /* of linear. cost: log compile ratio and slowdown for each member; forest: the
                      first; svm: score */
  GArray *filters; /* of step_filter */
  GArray *conditions;
} level_model;

typedef struct {
  uint64_t learner, record_count, function_count;
  tradeoff tradeoff;
  member single;         /* the best one modifier for all levels */
  scaling derived;       /* of inputs_derive() */
  linear log_o2_compile; /* -O2's compile time in ms, from scaled derived inputs */
} model_core;

typedef struct {
  model_core core;
  level_model levels[LEVEL_COUNT]; /* the baseline's stays empty */
  forest forest; /* for that learner: the slowdown of every member; otherwise empty */
  pins pins;
  char **programs; /* that it was trained on */
  char *llvm_version, *cpu;
  uint64_t identity; /* of its bytes; 0 unless decoded */
} model;

model *model_new(void);
void model_free(model *m);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(model, model_free)

GBytes *model_encode(const model *m);
model *model_decode(GBytes *bytes, const char *name, GError **error);
bool model_save(const model *m, const char *path, GError **error);

/* A NULL path gives the embedded model. */
model *model_load(const char *path, GError **error);
