#include "passes/compiler.h"
#include "tests/support/programs.h"
#include "tune/recipe.h"

#include <llvm-c/Analysis.h>

#include <setjmp.h>
#include <stdarg.h>

#undef fail
#include <cmocka.h>

static recipe recipe_of(unsigned e) {
  recipe r = {0};
  recipe_add(&r, e);
  return r;
}

/* The optimised IR goes to `text` unless that is NULL. */
static GBytes *object_new(compiler *c, const char *ir, const plan *p, char **text) {
  LLVMContextRef context = LLVMContextCreate();
  LLVMModuleRef module = programs_parse(context, ir);
  assert_true(compiler_run_passes(c, module, p, NULL));
  assert_false(LLVMVerifyModule(module, LLVMPrintMessageAction, NULL));
  char *printed = LLVMPrintModuleToString(module);
  if (text) *text = g_strdup(printed);
  LLVMDisposeMessage(printed);
  GBytes *object = compiler_emit(c, module, p, NULL);
  assert_non_null(object);
  LLVMContextDispose(context);
  return object;
}

static void every_edit_has_a_name_and_changes_the_plan(void **state) {
  g_auto(owned_plan) plain = recipe_plan_new(&(recipe){0});
  for (unsigned e = 0; e < edit_count(); e++) {
    recipe r = recipe_of(e), read;
    g_autofree char *text = recipe_text_new(&r);
    assert_true(recipe_parse(text, &read) && recipe_equal(&r, &read));
    g_auto(owned_plan) p = recipe_plan_new(&r);
    if (plan_identity(&p) == plan_identity(&plain)) fail_msg("'%s' changes nothing", text);
    if (edit_at(e)->kind != EDIT_MOVE) /* one instcombine may take another's place */
      assert_int_equal(edit_is_in_passes(edit_at(e)), strcmp(p.passes, plain.passes) != 0);
    if (!compiler_check_plan(*state, &p, NULL)) fail_msg("LLVM refuses '%s'", text);
  }
  assert_false(recipe_parse("drop gvn, -ffast-math", &(recipe){0}));
}

static void edits_of_one_dial_exclude_each_other(void **state) {
  (void)state;
  recipe r;
  assert_true(
      recipe_parse("drop gvn, -slp-threshold=6, move gvn after licm.3, -slp-threshold=-4", &r));
  g_autofree char *text = recipe_text_new(&r);
  assert_string_equal(text, "-slp-threshold=-4, move gvn after licm.3");
  g_auto(owned_plan) p = recipe_plan_new(&r);
  assert_true(strstr(p.passes, ",gvn") > strstr(p.passes, "loop-sink"));
}

/* Inside jitune, LLVM ignores an option that it does not know. */
static void stock_tools_know_every_option(void **state) {
  (void)state;
  const char *tools[] = {[EDIT_PASS_OPTION] = "opt-22", [EDIT_BACKEND_OPTION] = "llc-22"};
  for (edit_kind kind = EDIT_PASS_OPTION; kind <= EDIT_BACKEND_OPTION; kind++) {
    g_autoptr(GString) command = g_string_new(tools[kind]);
    for (unsigned e = 0; e < edit_count(); e++)
      if (edit_at(e)->kind == kind) g_string_append_printf(command, " %s", edit_at(e)->text);
    int status = -1;
    g_string_append(command, " /dev/null -o /dev/null");
    assert_true(g_spawn_command_line_sync(command->str, NULL, NULL, &status, NULL));
    assert_int_equal(status, 0);
  }
}

static bool reorders_sum(compiler *c, const char *ir, const plan *p) {
  g_autofree char *text = NULL;
  g_bytes_unref(object_new(c, ir, p, &text));
  return strstr(text, "reduce.fadd") || strstr(text, "fadd <") || strstr(text, "reassoc");
}

static void no_edit_reorders_a_sum(void **state) {
  g_autoptr(GPtrArray) programs = programs_new("tests/programs/float_sum.c");
  for (unsigned e = 0; e < edit_count(); e++) {
    if (edit_at(e)->kind != EDIT_PASS_OPTION && edit_at(e)->kind != EDIT_REWRITE) continue;
    recipe r = recipe_of(e);
    g_auto(owned_plan) p = recipe_plan_new(&r);
    if (reorders_sum(*state, programs->pdata[0], &p)) fail_msg("'%s' does", edit_at(e)->name);
  }
  plan careless = plan_from_modifier(MODIFIER_O2);
  careless.pass_options = "-force-vector-width=4";
  assert_true(reorders_sum(*state, programs->pdata[0], &careless));
}

static void any_recipe_compiles_and_leaves_no_trace(void **state) {
  g_autoptr(GPtrArray) programs = programs_new("tests/programs/float_sum.c");
  g_autoptr(GRand) dice = g_rand_new_with_seed(1);
  const plan o2 = plan_from_modifier(MODIFIER_O2);
  g_autoptr(GBytes) before = object_new(*state, programs->pdata[0], &o2, NULL);
  for (unsigned first = 0; first < edit_count(); first += 2) {
    recipe r = recipe_of(first);
    if (edit_at(first)->kind == EDIT_ADD || edit_at(first)->kind == EDIT_MOVE) first += 10;
    for (unsigned i = 0; i < 8; i++)
      recipe_add(&r, (unsigned)g_rand_int_range(dice, 0, (int)edit_count()));
    g_auto(owned_plan) p = recipe_plan_new(&r);
    g_bytes_unref(object_new(*state, programs->pdata[0], &p, NULL));
  }
  g_autoptr(GBytes) after = object_new(*state, programs->pdata[0], &o2, NULL);
  assert_true(g_bytes_equal(before, after));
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
  const struct CMUnitTest tests[] = {cmocka_unit_test(every_edit_has_a_name_and_changes_the_plan),
                                     cmocka_unit_test(edits_of_one_dial_exclude_each_other),
                                     cmocka_unit_test(stock_tools_know_every_option),
                                     cmocka_unit_test(no_edit_reorders_a_sum),
                                     cmocka_unit_test(any_recipe_compiles_and_leaves_no_trace)};
  return cmocka_run_group_tests(tests, set_up, tear_down);
}
