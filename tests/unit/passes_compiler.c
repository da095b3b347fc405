#include "core/pipeline.h"
#include "passes/compiler.h"
#include "tests/support/programs.h"

#include <llvm-c/Analysis.h>

#include <setjmp.h>
#include <stdarg.h>

#undef fail
#include <cmocka.h>

static GBytes *object_new(compiler *c, const char *ir, plan p) {
  LLVMContextRef context = LLVMContextCreate();
  LLVMModuleRef module = programs_parse(context, ir);
  assert_true(compiler_run_passes(c, module, &p, NULL));
  assert_false(LLVMVerifyModule(module, LLVMPrintMessageAction, NULL));
  GBytes *object = compiler_emit(c, module, &p, NULL);
  assert_non_null(object);
  LLVMContextDispose(context);
  return object;
}

static void any_modifier_compiles_loops(void **state) {
  g_autoptr(GPtrArray) programs = programs_new("tests/conformance/hot_loop_*.c");
  g_autoptr(GRand) dice = g_rand_new_with_seed(1);
  for (unsigned trial = 0; trial < 120; trial++) {
    double kept = g_rand_double(dice);
    modifier m = 0;
    for (step s = 0; s < STEP_COUNT; s++)
      if (trial < STEP_COUNT ? s == trial : g_rand_double(dice) < kept) m |= STEP_BIT(s);
    g_bytes_unref(
        object_new(*state, programs->pdata[trial % programs->len], plan_from_modifier(m)));
  }
}

static void all_ones_is_o2(void **state) {
  g_autoptr(GPtrArray) programs =
      programs_new("tests/conformance/*.c tests/conformance/exceptions.cpp");
  plan o2;
  assert_true(plan_parse("O2", &o2, NULL));
  assert_string_equal(o2.passes, "default<O2>");
  for (unsigned i = 0; i < programs->len; i++) {
    g_autoptr(GBytes) expected = object_new(*state, programs->pdata[i], o2);
    g_autoptr(GBytes) actual =
        object_new(*state, programs->pdata[i], plan_from_modifier(MODIFIER_O2));
    if (!g_bytes_equal(expected, actual)) fail_msg("program %u compiles differently", i);
  }
}

static bool changes_code(compiler *c, const GPtrArray *programs, modifier m, step s) {
  bool changed = false;
  for (unsigned i = 0; !changed && i < programs->len; i++) {
    g_autoptr(GBytes) with = object_new(c, programs->pdata[i], plan_from_modifier(m));
    g_autoptr(GBytes) without =
        object_new(c, programs->pdata[i], plan_from_modifier(m & ~STEP_BIT(s)));
    changed = !g_bytes_equal(with, without);
  }
  return changed;
}

/* A later pass often makes up for an earlier one, so those need only be shown to run. */
static void every_bit_matters(void **state) {
  g_autofree char *all = pipeline_passes_new(MODIFIER_O2);
  for (step s = 0; s < STEP_CODEGEN; s++) {
    g_autofree char *others = pipeline_passes_new(MODIFIER_O2 & ~STEP_BIT(s));
    if (strlen(others) >= strlen(all)) fail_msg("%s runs no pass", step_name(s));
  }
  g_autoptr(GPtrArray) programs =
      programs_new("tests/conformance/hot_loop_locals.c bench/examples/demo.c");
  for (step s = STEP_CODEGEN; s < STEP_COUNT; s++)
    if (!changes_code(*state, programs, MODIFIER_O2, s))
      fail_msg("%s changes no code", step_name(s));
}

/* The back end's steps are global options. */
static void a_plan_leaves_no_trace(void **state) {
  g_autoptr(GPtrArray) programs = programs_new("tests/conformance/hot_loop_locals.c");
  const modifier modifiers[] = {MODIFIER_BASELINE, MODIFIER_O2,
                                (MODIFIER_O2 & ~MODIFIER_BACK_END) | STEP_BIT(STEP_CODEGEN)};
  g_autoptr(GPtrArray) first = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
  for (size_t i = 0; i < G_N_ELEMENTS(modifiers); i++)
    g_ptr_array_add(first,
                    object_new(*state, programs->pdata[0], plan_from_modifier(modifiers[i])));
  for (size_t i = G_N_ELEMENTS(modifiers); i-- > 0;) {
    g_autoptr(GBytes) again =
        object_new(*state, programs->pdata[0], plan_from_modifier(modifiers[i]));
    assert_true(g_bytes_equal(again, first->pdata[i]));
  }
}

static int set_up(void **state) {
  *state = compiler_new();
  return 0;
}

static int tear_down(void **state) {
  compiler_free(*state);
  return 0;
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(any_modifier_compiles_loops), cmocka_unit_test(all_ones_is_o2),
      cmocka_unit_test(every_bit_matters), cmocka_unit_test(a_plan_leaves_no_trace)};
  return cmocka_run_group_tests(tests, set_up, tear_down);
}
