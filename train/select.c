#include "train/select.h"

#include "train/client.h"
#include "train/predict.h"

#include <math.h>
#include <string.h>
#include <xxhash.h>

typedef struct {
  policy base;
  model *model;
  double balance;
} model_policy;

static policy_choice choose_learned(policy *self, const policy_query *query) {
  const model_policy *p = (model_policy *)self;
  return model_choose(p->model, query, p->balance);
}

static policy_choice choose_fixed(policy *self, const policy_query *query) {
  const model_policy *p = (model_policy *)self;
  return model_choose_fixed(p->model, query, p->balance);
}

static void free_model_policy(policy *self) {
  model_free(((model_policy *)self)->model);
  g_free(self);
}

static policy *policy_take_model(model *m, double balance, bool fixed) {
  if (balance == 0) balance = m->core.tradeoff.balance;
  uint64_t identity = XXH3_64bits_withSeed(&balance, sizeof balance, m->identity + fixed);
  model_policy *p = g_new(model_policy, 1);
  *p = (model_policy){
      {fixed ? choose_fixed : choose_learned, free_model_policy, identity}, m, balance};
  return &p->base;
}

static bool check(const policy_options *options, bool learned, GError **error) {
  if (!isfinite(options->balance) || options->balance < 0)
    return fail(error, "the balance must be a positive number, not %g", options->balance);
  if (options->model_server && !learned)
    return fail(error, "--model-server cannot be combined with --plan %s", options->plan);
  return true;
}

policy *policy_select(const policy_options *options, GError **error) {
  bool learned = !options->plan || strcmp(options->plan, "learned") == 0;
  bool fixed = !learned && strcmp(options->plan, "fixed") == 0;
  if (!check(options, learned, error)) return NULL;

  /* A model that the user names is checked even where the plan does not need it. */
  g_autoptr(model) m = NULL;
  if (learned || fixed || options->model) {
    m = model_load(options->model, error);
    if (!m) return NULL;
  }
  if (!learned && !fixed) {
    plan p;
    return plan_parse(g_intern_string(options->plan), &p, error) ? policy_new_constant(&p) : NULL;
  }
  policy *own = policy_take_model(g_steal_pointer(&m), options->balance, fixed);
  return options->model_server ? client_take_fallback(options->model_server, own, error) : own;
}
