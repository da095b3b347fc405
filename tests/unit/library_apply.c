#include "features/ir.h"
#include "library/jitune.h"
#include "train/predict.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>
#include <llvm-c/Analysis.h>
#include <llvm-c/IRReader.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

typedef struct {
  LLVMModuleRef module;
  LLVMTargetMachineRef machine;
  jitune_model *model;
} host;

static int set_up(void **state) {
  host *h = *state = g_new0(host, 1);
  LLVMMemoryBufferRef text = NULL;
  char *message = NULL;
  if (LLVMCreateMemoryBufferWithContentsOfFile("tests/programs/library.ll", &text, &message) ||
      LLVMParseIRInContext2(LLVMContextCreate(), text, &h->module, &message))
    return 1;
  LLVMDisposeMemoryBuffer(text);
  h->machine =
      LLVMCreateTargetMachine(LLVMGetTargetFromName("x86-64"), LLVMGetTarget(h->module), "", "",
                              LLVMCodeGenLevelDefault, LLVMRelocPIC, LLVMCodeModelSmall);
  return jitune_model_new(NULL, &h->model) != NULL;
}

static int tear_down(void **state) {
  g_autofree host *h = *state;
  int invalid = LLVMVerifyModule(h->module, LLVMPrintMessageAction, NULL);
  jitune_model_free(h->model);
  LLVMDisposeTargetMachine(h->machine);
  LLVMContextDispose(LLVMGetModuleContext(h->module));
  return invalid;
}

static LLVMValueRef named(const host *h, const char *name) {
  return LLVMGetNamedFunction(h->module, name);
}

static const char *kept(char *message) {
  const char *text = g_intern_string(message);
  LLVMDisposeMessage(message);
  return text;
}

/* Without the first line, whose attribute group is renumbered as other functions change. */
static const char *body_of(LLVMValueRef function) {
  const char *brace = strstr(kept(LLVMPrintValueToString(function)), "{\n");
  return brace ? brace : "";
}

static const char *after(const host *h, const char *plan_text, const char *name) {
  jitune_plan p;
  assert_null(jitune_parse_plan(plan_text, &p));
  assert_null(jitune_apply(&p, named(h, name), h->machine));
  return body_of(named(h, name));
}

static void assert_fails(LLVMErrorRef error, const char *part) {
  assert_non_null(error);
  char *message = LLVMGetErrorMessage(error);
  assert_non_null(strstr(message, part));
  LLVMDisposeErrorMessage(message);
}

static void changes_only_its_function(void **state) {
  const host *h = *state;
  g_autoptr(GHashTable) bodies = g_hash_table_new(NULL, NULL);
  g_autoptr(GPtrArray) functions = g_ptr_array_new();
  FOR_EACH_FUNCTION (f, h->module) {
    if (LLVMIsDeclaration(f)) continue;
    g_ptr_array_add(functions, f);
    g_hash_table_insert(bodies, f, (char *)body_of(f));
  }
  for (unsigned i = functions->len; i-- > 0;) {
    LLVMValueRef f = functions->pdata[i];
    LLVMLinkage linkage = LLVMGetLinkage(f);
    g_hash_table_insert(bodies, f, (char *)after(h, "O3", ir_name(f)));
    assert_int_equal(LLVMGetLinkage(f), linkage);
    for (unsigned other = 0; other < functions->len; other++)
      assert_string_equal(body_of(functions->pdata[other]),
                          g_hash_table_lookup(bodies, functions->pdata[other]));
    assert_false(LLVMVerifyModule(h->module, LLVMPrintMessageAction, NULL));
  }
  assert_non_null(LLVMGetNamedGlobal(h->module, "unused"));
}

static void inlines_only_if_the_plan_does(void **state) {
  assert_non_null(strstr(after(*state, "passes=instcombine", "folds"), "call i32 @twice(i32 5,"));
  assert_non_null(strstr(after(*state, "0x115000000011408", "folds"), "ret i32 10"));
}

static void assumes_no_more_than_the_module_promises(void **state) {
  assert_non_null(strstr(after(*state, "O2", "through_alias"), "load i32, ptr @counter"));
  const char *weak = after(*state, "O2", "keeps_weak");
  assert_non_null(strstr(weak, "call i32 @weak_one"));
  assert_non_null(strstr(weak, "@overridable"));
  assert_non_null(strstr(weak, "@absent"));
  assert_non_null(strstr(after(*state, "O2", "keeps_wide"), "call i32 @wide"));
  after(*state, "O2", "weak_one");
  assert_false(ir_has_attribute(named(*state, "weak_one"), "memory"));
}

static void hands_over_new_globals(void **state) {
  const host *h = *state;
  assert_non_null(strstr(after(h, "O2", "makes_table"), "@switch.table"));
  assert_non_null(strstr(kept(LLVMPrintModuleToString(h->module)), "[i32 7000, i32 11,"));
  assert_non_null(strstr(after(h, "O2", "greets"), "@puts("));
  assert_true(LLVMIsDeclaration(named(h, "puts")));
}

static void note_diagnostic(LLVMDiagnosticInfoRef info, void *context) {
  (void)info, (void)context;
}

static void survives_bad_passes(void **state) {
  const host *h = *state;
  LLVMContextRef context = LLVMGetModuleContext(h->module);
  LLVMContextSetDiagnosticHandler(context, note_diagnostic, *state);
  const char *before = kept(LLVMPrintModuleToString(h->module));
  jitune_plan p;
  assert_null(jitune_parse_plan("passes=inline,nonsense", &p));
  FOR_EACH_FUNCTION (f, h->module)
    assert_fails(jitune_apply(&p, f, h->machine), LLVMIsDeclaration(f) ? "no body" : "nonsense");
  assert_string_equal(kept(LLVMPrintModuleToString(h->module)), before);
  assert_true(LLVMContextGetDiagnosticHandler(context) == note_diagnostic);
  assert_ptr_equal(LLVMContextGetDiagnosticContext(context), h);
  assert_non_null(strstr(after(h, "passes=internalize,globaldce", "folds"), "ret i32"));
}

static void refuses_bad_arguments(void **state) {
  const host *h = *state;
  jitune_model *m = NULL;
  jitune_features vector = {0};
  jitune_plan p;
  assert_fails(jitune_model_new("missing.model", &m), "missing.model: No such file");
  assert_fails(jitune_model_new("README.md", &m), "not a jitune model");
  assert_fails(jitune_get_features(named(h, "missing"), &vector), "NULL");
  assert_fails(jitune_get_features(LLVMGetFirstGlobal(h->module), &vector), "not a function");
  assert_fails(jitune_parse_plan("O4", &p), "not a plan");
  assert_fails(jitune_predict(h->model, &vector, &(jitune_goal){0}, &p), "a level or a hotness");
  assert_fails(jitune_predict(h->model, &vector, &(jitune_goal){.level = 4}, &p), "not 4");
  assert_fails(jitune_predict(h->model, &vector, &(jitune_goal){.hotness_ms = NAN}, &p), "hotness");
  assert_fails(jitune_predict(h->model, &vector, &(jitune_goal){1, 0, -1}, &p), "balance");

  LLVMBasicBlockRef unfinished =
      LLVMAppendBasicBlockInContext(LLVMGetModuleContext(h->module), named(h, "twice"), "");
  assert_fails(jitune_get_features(named(h, "twice"), &vector), "unfinished");
  assert_fails(jitune_optimize_module(h->model, &(jitune_goal){.level = 1}, h->module, NULL, NULL),
               "'twice'");
  assert_non_null(strstr(after(h, "O2", "folds"), "@twice"));
  LLVMDeleteBasicBlock(unfinished);
}

static void predicts_as_the_jit_does(void **state) {
  const host *h = *state;
  jitune_features given;
  assert_null(jitune_get_features(named(h, "folds"), &given));
  assert_string_equal(given.function, "folds");
  assert_string_equal(jitune_feature_name(FEATURE_INSTRUCTIONS), "instructions");
  assert_null(jitune_feature_name(JITUNE_FEATURE_COUNT));
  assert_int_equal(given.values[FEATURE_INSTRUCTIONS], 3 + 5);
  assert_int_equal(given.values[FEATURE_IMPORTED_CALL], 1);

  g_autoptr(model) m = model_load(NULL, NULL);
  features vector = {0};
  for (feature f = 0; f < FEATURE_COUNT; f++) features_add(&vector, f, given.values[f]);
  for (unsigned level = LEVEL_WARM; level < LEVEL_COUNT; level++) {
    double hotness_ms = level_typical_hotness_ms(level);
    plan wanted = model_choose(m, &(policy_query){&vector, level, hotness_ms, NULL}, 0).plan;
    g_autofree char *passes = plan_passes_new(&wanted);
    jitune_plan by_level, by_hotness;
    assert_null(jitune_predict(h->model, &given, &(jitune_goal){.level = level}, &by_level));
    assert_null(jitune_predict(h->model, &given, &(jitune_goal){0, hotness_ms, 0}, &by_hotness));
    assert_string_equal(by_level.passes, passes);
    assert_string_equal(by_hotness.passes, passes);
    assert_int_equal(by_level.modifier, wanted.modifier);
  }
}

static void gives_a_function_its_pinned_plan(void **state) {
  const host *h = *state;
  g_autoptr(model) tuned = model_load(NULL, NULL);
  plan pinned = {"function(instcombine)", MODIFIER_BACK_END, 3, "-unroll-count=2", "-disable-lsr"};
  pins_add(&tuned->pins, &(pin){"folds", pinned, 1, 1});
  g_autofree char *path = NULL;
  close(g_file_open_tmp(NULL, &path, NULL));
  assert_true(model_save(tuned, path, NULL));
  jitune_model *m = NULL;
  assert_null(jitune_model_new(path, &m));
  unlink(path);

  const jitune_goal goal = {.level = 3};
  jitune_features vector;
  jitune_plan p, other;
  assert_null(jitune_get_features(named(h, "folds"), &vector));
  assert_null(jitune_predict(m, &vector, &goal, &p));
  vector.function = NULL;
  assert_null(jitune_predict(m, &vector, &goal, &other));
  assert_null(jitune_optimize_module(m, &goal, h->module, h->machine, NULL));
  jitune_model_free(m);
  assert_string_equal(p.passes, pinned.passes);
  assert_string_equal(p.pass_options, pinned.pass_options);
  assert_string_equal(p.backend.options, pinned.backend_options);
  assert_string_not_equal(other.passes, pinned.passes);
  assert_non_null(strstr(body_of(named(h, "folds")), "call i32 @twice(i32 5,"));
}

static void gives_the_back_end_as_data(void **state) {
  (void)state;
  jitune_plan p;
  assert_null(jitune_parse_plan("O3", &p));
  assert_true(p.backend.level == LLVMCodeGenLevelAggressive && !p.backend.fast_isel);
  assert_string_equal(p.backend.options, "");
  assert_null(jitune_parse_plan("0x3f5ffffffffffff", &p));
  assert_true(p.backend.level == LLVMCodeGenLevelDefault && p.backend.fast_isel);
  assert_string_equal(p.backend.options, "-fast-isel -disable-lsr=true");
  assert_null(jitune_parse_plan("O0", &p));
  assert_int_equal(p.backend.level, LLVMCodeGenLevelNone);
}

static void optimises_a_module(void **state) {
  const host *h = *state;
  jitune_backend backend = {0};
  assert_null(jitune_optimize_module(h->model, &(jitune_goal){.level = 3}, h->module, h->machine,
                                     &backend));
  assert_int_equal(backend.level, LLVMCodeGenLevelDefault);
  assert_non_null(strstr(body_of(named(h, "folds")), "ret i32 10"));
  assert_null(named(h, "twice"));
  assert_null(named(h, "never_called"));
}

static void *optimise_own_module(void *shared_model) {
  void *state = NULL;
  if (set_up(&state)) return NULL;
  const host *h = state;
  LLVMErrorRef error =
      jitune_optimize_module(shared_model, &(jitune_goal){.level = 2}, h->module, h->machine, NULL);
  const char *text = kept(LLVMPrintModuleToString(h->module));
  return tear_down(&state) || error ? NULL : (char *)text;
}

static void threads_share_a_model(void **state) {
  const host *h = *state;
  GThread *threads[8];
  for (size_t i = 0; i < G_N_ELEMENTS(threads); i++)
    threads[i] = g_thread_new(NULL, optimise_own_module, h->model);
  const char *alone = optimise_own_module(h->model);
  assert_non_null(alone);
  for (size_t i = 0; i < G_N_ELEMENTS(threads); i++)
    assert_ptr_equal(g_thread_join(threads[i]), alone);
}

int main(void) {
  LLVMInitializeNativeTarget();
#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)
  const struct CMUnitTest tests[] = {TEST(changes_only_its_function),
                                     TEST(inlines_only_if_the_plan_does),
                                     TEST(assumes_no_more_than_the_module_promises),
                                     TEST(hands_over_new_globals),
                                     TEST(survives_bad_passes),
                                     TEST(refuses_bad_arguments),
                                     TEST(predicts_as_the_jit_does),
                                     TEST(gives_the_back_end_as_data),
                                     TEST(gives_a_function_its_pinned_plan),
                                     TEST(optimises_a_module),
                                     TEST(threads_share_a_model)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
