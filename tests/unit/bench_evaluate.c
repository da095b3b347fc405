#include "bench/evaluate.h"
#include "bench/scratch.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

typedef struct {
  scratch *folder;
  suite *suite;
  GArray *contenders;
  evaluate_options options;
} fixture;

static void put(const fixture *f, const char *name, const char *text) {
  g_autofree char *path = g_build_filename(f->folder, name, NULL);
  assert_true(g_file_set_contents(path, text, -1, NULL));
}

static int set_up(void **state) {
  fixture *f = *state = g_new0(fixture, 1);
  *f = (fixture){scratch_new(NULL),
                 suite_new(),
                 contenders_new(),
                 {.jitune = g_canonicalize_filename("tests/support/fake_jitune.sh", NULL),
                  .rounds = 3,
                  .limit_seconds = 60,
                  .quiet = true}};
  put(f, "main.c", "void say(char *);\nint main(int n, char **words) { say(words[1]); }\n");
  put(f, "say it.c", "int puts(const char *);\nvoid say(char *word) { PRINT(word); }\n");
  put(f, "suite", "[p]\nfiles=*.c\ndefines=PRINT=puts\n[p:a]\narguments=2\n[p:b]\narguments=8\n");
  g_autofree char *path = g_build_filename(f->folder, "suite", NULL);
  return !suite_add_file(f->suite, path, NULL);
}

static int tear_down(void **state) {
  g_autofree fixture *f = *state;
  scratch_free(f->folder);
  suite_free(f->suite);
  g_array_unref(f->contenders);
  g_free((char *)f->options.jitune);
  return 0;
}

static evaluation *evaluate_plans(fixture *f, const char *plans, GError **error) {
  g_auto(GStrv) names = g_strsplit(plans, " ", -1);
  for (char **name = names; *name; name++)
    contenders_add(f->contenders, *name, RUNNER_JITUNE_PROFILED, *name, NULL);
  return evaluate(f->suite, f->contenders, &f->options, error);
}

static void assert_calls(const fixture *f, const char *expected) {
  g_autofree char *path = g_build_filename(f->folder, "calls", NULL);
  g_autofree char *calls = NULL;
  assert_true(g_file_get_contents(path, &calls, NULL, NULL));
  assert_string_equal(g_strchomp(g_strdelimit(calls, "\n", ' ')), expected);
}

static void keep_one_case(fixture *f) {
  assert_true(suite_keep(f->suite, (const char *[]){"p:a", NULL}, NULL));
}

static void takes_geometric_means_of_ratios(void **state) {
  g_autoptr(evaluation) e = evaluate_plans(*state, "O2 lean", NULL);
  assert_true(evaluation_check(e, NULL));
  assert_true(fabs(evaluation_measure(e, 1, 0, METRIC_TOTAL).mean - 1003) < 1e-6);
  assert_true(fabs(evaluation_ratio(e, 0, 1, 0, METRIC_RUN).mean - 1.1) < 1e-9);
  overall_ratio compile = evaluation_overall(e, 1, 0, METRIC_COMPILE);
  assert_true(fabs(compile.ratio.mean - 0.25) < 1e-9 && fabs(compile.worst - 0.5) < 1e-9);
  assert_string_equal(compile.worst_label, "p:a");
  assert_false(estimate_is_within_noise(compile.ratio));

  json_auto_t *json = evaluation_json_new(e, "plans");
  double mean = 0;
  assert_int_equal(json_unpack(json, "{s:[{s:{s:f}}]}", "summary", "compile_ms", "mean", &mean), 0);
  assert_true(mean == compile.ratio.mean);
}

static void profiles_once_then_alternates(void **state) {
  keep_one_case(*state);
  g_autoptr(evaluation) e = evaluate_plans(*state, "a b c", NULL);
  assert_int_equal(e->rounds, 3);
  assert_calls(*state, "profiling a b c b c a c a b");
}

static void gives_each_fault_its_verdict(void **state) {
  fixture *f = *state;
  keep_one_case(f);
  f->options.limit_seconds = 2;
  g_autoptr(evaluation) e = evaluate_plans(f, "O2 wrong crash hang silent", NULL);
  static const verdict expected[] = {VERDICT_RIGHT, VERDICT_WRONG, VERDICT_FAILED,
                                     VERDICT_TIMED_OUT, VERDICT_FAILED};
  for (unsigned who = 0; who < G_N_ELEMENTS(expected); who++) {
    assert_int_equal(evaluation_standing(e, 0, who)->verdict, expected[who]);
    assert_int_equal(evaluation_overall(e, who, 0, METRIC_WALL).cases, who == 0);
  }
  g_autoptr(GError) error = NULL;
  assert_false(evaluation_check(e, &error));
  assert_non_null(strstr(error->message, "p:a under wrong"));
}

static void passes_a_refusal_on(void **state) {
  g_autoptr(GError) error = NULL;
  assert_null(evaluate_plans(*state, "O2 refuse", &error));
  assert_string_equal(error->message, "main.c: no good");
}

static void keeps_whole_rounds_when_interrupted(void **state) {
  keep_one_case(*state);
  g_autoptr(evaluation) e = evaluate_plans(*state, "O2 interrupt", NULL);
  assert_int_equal(e->rounds, 2);
  assert_int_equal(evaluation_overall(e, 1, 0, METRIC_RUN).cases, 1);
}

static void keeps_a_cache_only_for_repeated_runs(void **state) {
  fixture *f = *state;
  keep_one_case(f);
  f->options.rounds = 2;
  contenders_add(f->contenders, "first", RUNNER_JITUNE, "cache", NULL);
  contenders_add(f->contenders, "again", RUNNER_JITUNE_CACHED, "cache", NULL);
  g_autoptr(evaluation) e = evaluate(f->suite, f->contenders, &f->options, NULL);
  assert_int_equal(evaluation_standing(e, 0, 1)->samples->len, 2);
  assert_calls(f, "cache cache cache hit cache hit cache");
}

#define AS_NAME(id, name) name,

static void every_peer_runs_several_sources(void **state) {
  fixture *f = *state;
  static const char *const peers[] = {PEERS(AS_NAME)};
  keep_one_case(f);
  f->options.rounds = 1;
  contenders_add(f->contenders, "jitune", RUNNER_JITUNE, NULL, NULL);
  for (size_t i = 0; i < G_N_ELEMENTS(peers); i++)
    assert_true(contenders_add_peer(f->contenders, peers[i], NULL));
  g_autoptr(evaluation) e = evaluate(f->suite, f->contenders, &f->options, NULL);
  for (unsigned who = 0; who < f->contenders->len; who++) {
    const char *reason = evaluation_standing(e, 0, who)->reason;
    assert_string_equal(reason ? reason : "", "");
    assert_true(evaluation_measure(e, 0, who, METRIC_MEMORY).mean > 0);
  }
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(takes_geometric_means_of_ratios),     TEST(profiles_once_then_alternates),
      TEST(gives_each_fault_its_verdict),        TEST(passes_a_refusal_on),
      TEST(keeps_whole_rounds_when_interrupted), TEST(keeps_a_cache_only_for_repeated_runs),
      TEST(every_peer_runs_several_sources)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
