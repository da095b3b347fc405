#include "features/ir.h"
#include "features/scan.h"
#include "tests/support/programs.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* `expected` has every feature of @f that is not zero, in the table's order. */
static void check(LLVMContextRef context, const char *ir, bool with_imports, const char *expected) {
  LLVMValueRef f = LLVMGetNamedFunction(programs_parse(context, ir), "f");
  features vector = with_imports ? features_of_unit(f, NULL) : features_of_function(f);
  g_autoptr(GString) actual = g_string_new(NULL);
  for (feature each = 0; each < FEATURE_COUNT; each++)
    if (vector.value[each])
      g_string_append_printf(actual, "%s=%u ", feature_name(each), vector.value[each]);
  assert_string_equal(g_strchomp(actual->str), expected);
}

static void counts_straight_code(void **state) {
  check(*state,
        "@g = global i16 0\n"
        "define double @f(i32 %x, ptr %p) {\n"
        "  %local = alloca i32\n"
        "  store i32 %x, ptr %local\n"
        "  %a = mul i32 %x, 3\n"
        "  %b = load volatile i16, ptr @g\n"
        "  %field = getelementptr i8, ptr %p, i64 8\n"
        "  store i32 %a, ptr %field\n"
        "  %real = sitofp i16 %b to double\n"
        "  ret double %real\n"
        "}\n",
        false,
        "arguments=2 locals=1 instructions=8 exported=1 leaf=1 uses_float=1 type_i16=1 type_i32=4 "
        "type_double=1 type_pointer=1 blocks=1 mul=1 float_cast=1 store=1 global_access=1 "
        "field_address=1 atomic=1 run_arithmetic=128 run_coverage=255");
}

/* Without a profile the loop is taken to run 8 times: 48 of 50 instructions. */
static void counts_a_loop(void **state) {
  check(*state,
        "define internal void @f(ptr %p) {\n"
        "entry:\n"
        "  br label %loop\n"
        "loop:\n"
        "  %i = phi i64 [0, %entry], [%next, %loop]\n"
        "  %at = getelementptr i8, ptr %p, i64 %i\n"
        "  store i8 0, ptr %at\n"
        "  %next = add i64 %i, 1\n"
        "  %more = icmp ult i64 %next, 1000\n"
        "  br i1 %more, label %loop, label %done\n"
        "done:\n"
        "  ret void\n"
        "}\n",
        false,
        "arguments=1 instructions=8 leaf=1 has_loops=1 long_loops=1 straight_loop=1 type_i1=1 "
        "type_i8=1 type_i64=2 type_pointer=1 blocks=3 inner_loop_work=6 add=1 compare=1 store=1 "
        "array_address=1 branch=1 phi=1 loops=1 loop_depth=1 counted_loops=1 run_straight=245 "
        "run_trips=46 run_arithmetic=163 run_arrays=163 run_branches=163 run_coverage=255");
}

static void counts_imports_with_their_caller(void **state) {
  static const char ir[] = "define internal i8 @callee(i8 %x) {\n"
                           "  %y = shl i8 %x, 1\n"
                           "  ret i8 %y\n"
                           "}\n"
                           "define internal i8 @f() {\n"
                           "  %y = call i8 @callee(i8 1)\n"
                           "  ret i8 %y\n"
                           "}\n";
  check(*state, ir, false,
        "instructions=2 type_i8=1 blocks=1 call=1 run_calls=255 run_coverage=255");
  check(*state, ir, true,
        "instructions=4 leaf=1 type_i8=2 blocks=2 shift=1 imported_call=1 run_arithmetic=255 "
        "run_coverage=255");
}

static void saturates(void **state) {
  g_autoptr(GString) ir = g_string_new("define internal void @f() {\n");
  for (int i = 0; i < 70000; i++) g_string_append(ir, "  xor i32 1, 2\n");
  check(*state, g_string_append(ir, "  ret void\n}\n")->str, false,
        "instructions=65535 leaf=1 type_i32=65535 blocks=1 logic=255 run_arithmetic=255 "
        "run_coverage=255");
}

static void note_differences(const features *a, const features *b, bool *varies) {
  for (feature f = 0; f < FEATURE_COUNT; f++) varies[f] |= a->value[f] != b->value[f];
}

static void no_feature_is_constant(void **state) {
  g_autoptr(GPtrArray) programs =
      programs_new("tests/conformance/*.c tests/conformance/*.ll tests/conformance/exceptions.cpp "
                   "bench/examples/demo.c");
  bool varies[FEATURE_COUNT] = {false};
  features first = {0};
  for (unsigned i = 0; i < programs->len; i++) {
    LLVMModuleRef module = programs_parse(*state, programs->pdata[i]);
    FOR_EACH_FUNCTION (function, module) {
      if (LLVMIsDeclaration(function)) continue;
      features alone = features_of_function(function), unit = features_of_unit(function, NULL);
      if (!first.value[FEATURE_INSTRUCTIONS]) first = alone;
      note_differences(&first, &alone, varies);
      note_differences(&first, &unit, varies);
    }
  }
  /* Only a profile can tell that code does not run. */
  for (feature f = 0; f < FEATURE_COUNT; f++)
    if (!varies[f] && f != FEATURE_RUN_COVERAGE) fail_msg("%s is constant", feature_name(f));
}

static void a_profile_tells_what_runs(void **state) {
  static const char ir[] = "define void @f(i1 %c) {\n"
                           "  br i1 %c, label %never, label %never\n"
                           "never:\n"
                           "  %x = add i8 1, 2\n"
                           "  ret void\n"
                           "}\n";
  LLVMValueRef f = LLVMGetNamedFunction(programs_parse(*state, ir), "f");
  g_autoptr(GHashTable) runs = g_hash_table_new(NULL, NULL);
  g_hash_table_insert(runs, LLVMGetEntryBasicBlock(f), GUINT_TO_POINTER(5));
  features vector = features_of_unit(f, runs);
  assert_int_equal(vector.value[FEATURE_RUN_COVERAGE], 255 / 3);
  assert_int_equal(vector.value[FEATURE_RUN_ARITHMETIC], 0);
  assert_int_equal(vector.value[FEATURE_ADD], 1);
}

static int set_up(void **state) {
  *state = LLVMContextCreate();
  return 0;
}

static int tear_down(void **state) {
  LLVMContextDispose(*state);
  return 0;
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(counts_straight_code),
                                     cmocka_unit_test(counts_a_loop),
                                     cmocka_unit_test(counts_imports_with_their_caller),
                                     cmocka_unit_test(saturates),
                                     cmocka_unit_test(no_feature_is_constant),
                                     cmocka_unit_test(a_profile_tells_what_runs)};
  return cmocka_run_group_tests(tests, set_up, tear_down);
}
