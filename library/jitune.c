#include "library/jitune.h"

#include "features/ir.h"
#include "features/scan.h"
#include "library/apply.h"
#include "library/body.h"
#include "library/callees.h"
#include "train/predict.h"

#include <llvm/Config/llvm-config.h>
#include <math.h>
#include <string.h>

static_assert(JITUNE_FEATURE_COUNT - FEATURE_COUNT == 0, "the header repeats this number");

struct jitune_model {
  model *model;
};

/* Consumes the error, which is NULL on success. */
static LLVMErrorRef outcome(GError *error) {
  g_autoptr(GError) owned = error;
  return owned ? LLVMCreateStringError(owned->message) : NULL;
}

/* Passes have other names, and instructions other numbers, in other versions. */
static bool check_llvm(GError **error) {
  unsigned major = 0;
  LLVMGetVersion(&major, NULL, NULL);
  return major == LLVM_VERSION_MAJOR ||
         fail(error, "libjitune needs LLVM %d, not %u", LLVM_VERSION_MAJOR, major);
}

static bool check_given(const void *argument, const char *name, GError **error) {
  return argument || fail(error, "the %s is NULL", name);
}

static bool check_function(LLVMValueRef function, GError **error) {
  if (!check_llvm(error) || !check_given(function, "function", error)) return false;
  if (!LLVMIsAFunction(function) || !LLVMGetGlobalParent(function))
    return fail(error, "'%s' is not a function of a module", ir_name(function));
  if (LLVMGetPointerAddressSpace(LLVMTypeOf(function)) != 0)
    return fail(error, "function '%s' is not in address space 0", ir_name(function));
  return body_is_complete(function) ||
         fail(error, "function '%s' has no body, or an unfinished one", ir_name(function));
}

static bool check_goal(const jitune_goal *goal, GError **error) {
  if (!check_given(goal, "goal", error)) return false;
  if (goal->level > LEVEL_TOP)
    return fail(error, "the level must be 1, 2 or 3, not %u", goal->level);
  if (!isfinite(goal->hotness_ms) || goal->hotness_ms < 0)
    return fail(error, "the hotness must be a positive number, not %g", goal->hotness_ms);
  if (!isfinite(goal->balance) || goal->balance < 0)
    return fail(error, "the balance must be a positive number, not %g", goal->balance);
  return goal->level || goal->hotness_ms > 0 || fail(error, "the goal needs a level or a hotness");
}

LLVMErrorRef jitune_model_new(const char *path, jitune_model **result) {
  GError *error = NULL;
  if (!check_given(result, "result", &error)) return outcome(error);
  model *loaded = model_load(path, &error);
  *result = loaded ? g_memdup2(&(jitune_model){loaded}, sizeof(jitune_model)) : NULL;
  return outcome(error);
}

void jitune_model_free(jitune_model *m) {
  if (m) model_free(m->model);
  g_free(m);
}

static features features_of(LLVMValueRef function) {
  g_auto(callees) chosen = callees_choose(function, true);
  return features_with_imports(function, chosen.functions, chosen.calls);
}

LLVMErrorRef jitune_get_features(LLVMValueRef function, jitune_features *result) {
  GError *error = NULL;
  if (!check_function(function, &error) || !check_given(result, "result", &error))
    return outcome(error);
  features vector = features_of(function);
  result->function = ir_name(function);
  for (feature f = 0; f < FEATURE_COUNT; f++) result->values[f] = vector.value[f];
  return NULL;
}

const char *jitune_feature_name(unsigned index) {
  return index < FEATURE_COUNT ? feature_name(index) : NULL;
}

static policy_choice choose(const jitune_model *m, const char *name, const features *vector,
                            const jitune_goal *goal) {
  unsigned level = goal->level ? goal->level : level_for_hotness(goal->hotness_ms);
  double hotness_ms = goal->hotness_ms > 0 ? goal->hotness_ms : level_typical_hotness_ms(level);
  return model_choose(m->model, &(policy_query){vector, level, hotness_ms, name}, goal->balance);
}

/* Models choose among few plans, so keeping each text for good costs little. */
static const char *keep_text(char *text) {
  g_autofree char *owned = text;
  return g_intern_string(owned);
}

static jitune_backend backend_of(const plan *p) {
  /* The first word is the level, which only llc takes as an option. */
  const char *space = strchr(keep_text(plan_backend_options_new(p)), ' ');
  return (jitune_backend){(LLVMCodeGenOptLevel)p->codegen_level,
                          !p->codegen_level || !modifier_keeps(p->modifier, STEP_SELECTION_DAG),
                          space ? space + 1 : ""};
}

static jitune_plan public_plan(const policy_choice *choice) {
  const plan *p = &choice->plan;
  return (jitune_plan){.passes = keep_text(plan_passes_new(p)),
                       .pass_options = p->pass_options ? g_intern_string(p->pass_options) : "",
                       .modifier = p->modifier,
                       .backend = backend_of(p),
                       .compile_ms = choice->compile_ms,
                       .slowdown = choice->slowdown};
}

LLVMErrorRef jitune_predict(const jitune_model *m, const jitune_features *given_features,
                            const jitune_goal *goal, jitune_plan *result) {
  GError *error = NULL;
  if (!check_given(m, "model", &error) || !check_given(given_features, "feature vector", &error) ||
      !check_goal(goal, &error) || !check_given(result, "result", &error))
    return outcome(error);
  features vector = {0};
  for (feature f = 0; f < FEATURE_COUNT; f++) features_add(&vector, f, given_features->values[f]);
  policy_choice choice = choose(m, given_features->function, &vector, goal);
  *result = public_plan(&choice);
  return NULL;
}

LLVMErrorRef jitune_parse_plan(const char *text, jitune_plan *result) {
  GError *error = NULL;
  policy_choice choice = {0};
  if (!check_given(text, "text", &error) || !check_given(result, "result", &error))
    return outcome(error);
  if (plan_parse(text, &choice.plan, NULL))
    *result = public_plan(&choice);
  else
    error_set(&error, "'%s' is not a plan: use O0 to O3, 0xHEX or passes=STRING", text);
  return outcome(error);
}

LLVMErrorRef jitune_apply(const jitune_plan *given_plan, LLVMValueRef function,
                          LLVMTargetMachineRef machine) {
  GError *error = NULL;
  if (!check_given(given_plan, "plan", &error) || !check_function(function, &error))
    return outcome(error);
  plan p = {.passes = given_plan->passes,
            .modifier = given_plan->modifier,
            .codegen_level = given_plan->backend.level};
  apply_to_function(&p, function, machine, &error);
  return outcome(error);
}

typedef struct {
  const jitune_model *model;
  const jitune_goal *goal;
  unsigned codegen_level;
  int64_t votes[STEP_COUNT]; /* instructions whose plan keeps the step, less those whose drops it */
} module_planner;

static plan plan_for(LLVMValueRef function, void *context) {
  module_planner *planner = context;
  features vector = features_of(function);
  plan p = choose(planner->model, ir_name(function), &vector, planner->goal).plan;
  int size = vector.value[FEATURE_INSTRUCTIONS];
  for (step s = 0; s < STEP_COUNT && p.codegen_level; s++)
    planner->votes[s] += modifier_keeps(p.modifier, s) ? size : -size;
  planner->codegen_level = MAX(planner->codegen_level, p.codegen_level);
  return p;
}

/* A module has one back end. Tiny functions get all of -O2, which costs them next to nothing, so
 * keeping each step that any plan keeps would drop none. */
static jitune_backend elect_backend(const module_planner *planner) {
  plan p = {.codegen_level = planner->codegen_level};
  for (step s = 0; s < STEP_COUNT; s++)
    if (planner->votes[s] >= 0) p.modifier |= STEP_BIT(s);
  return backend_of(&p);
}

static bool check_module(LLVMModuleRef module, GError **error) {
  if (!check_llvm(error) || !check_given(module, "module", error)) return false;
  FOR_EACH_FUNCTION (function, module)
    if (!LLVMIsDeclaration(function) && !check_function(function, error)) return false;
  return true;
}

LLVMErrorRef jitune_optimize_module(const jitune_model *m, const jitune_goal *goal,
                                    LLVMModuleRef module, LLVMTargetMachineRef machine,
                                    jitune_backend *backend) {
  GError *error = NULL;
  module_planner planner = {.model = m, .goal = goal};
  if (check_given(m, "model", &error) && check_goal(goal, &error) && check_module(module, &error) &&
      apply_to_module(plan_for, &planner, module, machine, &error) && backend)
    *backend = elect_backend(&planner);
  return outcome(error);
}
