#include "core/suite.h"

#include <ftw.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

#define SUM "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"

static void put(const char *path, const char *text) {
  g_autofree char *folder = g_path_get_dirname(path);
  assert_int_equal(g_mkdir_with_parents(folder, 0700), 0);
  assert_true(g_file_set_contents(path, text, -1, NULL));
}

static int enter_scratch(void **state) {
  *state = g_dir_make_tmp("jitune [*] XXXXXX", NULL);
  if (chdir(*state) != 0) return 1;
  put("in/main.c", "");
  put("in/src/b.c", "");
  put("in/src/a.c", "");
  put("in/my données.txt", "");
  return 0;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
  (void)status, (void)kind, (void)walk;
  return remove(path);
}

static int remove_scratch(void **state) {
  g_autofree char *folder = *state;
  return nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static suite *suite_from_text(const char *text, GError **error) {
  g_autoptr(suite) s = suite_new();
  put("in/my.suite", text);
  return suite_add_file(s, "in/my.suite", error) ? g_steal_pointer(&s) : NULL;
}

static void assert_words(char **words, const char *expected) {
  g_autofree char *joined = g_strjoinv("|", words);
  assert_string_equal(joined, expected);
}

static void reads_files_as_people_save_them(void **state) {
  (void)state;
  static const char *const texts[] = {
      "[café]\nfiles=main.c\narguments=-n 'two words' a\\\\b\ninput=\"my données.txt\"\n",
      "\uFEFF[café]\r\nfiles=main.c\r\narguments=-n 'two words' a\\\\b\r\n"
      "input=\"my données.txt\"\r\n",
      "# note\n\n  [ cafe\u0301 ] \n\tfiles =\u00A0 main.c \n arguments = -n  'two words' "
      "a\\\\b\t\n"
      "input = 'my données.txt'\nlibraries = "};
  for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
    g_autoptr(suite) s = suite_from_text(texts[i], NULL);
    assert_non_null(s);
    assert_int_equal(suite_count(s), 1);
    const job *j = suite_job(s, 0);
    assert_string_equal(j->name, "café");
    assert_words(j->files, "main.c");
    assert_words(j->arguments, "-n|two words|a\\b");
    assert_string_equal(j->input, "my données.txt");
    assert_true(g_path_is_absolute(j->directory) && g_str_has_suffix(j->directory, "/in"));
    assert_null(j->libraries);
  }
}

static void inputs_take_their_programs_keys(void **state) {
  (void)state;
  g_autoptr(suite) s = suite_from_text("[p]\nfiles=src/*.c\narguments=1\ndefines=A B=2\n"
                                       "[p: short]\n[p:long]\narguments=9\nsha256=" SUM "\n"
                                       "[q]\nfiles=main.c\n",
                                       NULL);
  assert_int_equal(suite_count(s), 3);
  assert_string_equal(suite_case_at(s, 0)->label, "p:short");
  assert_words(suite_job(s, 0)->arguments, "1");
  assert_string_equal(suite_job(s, 1)->name, "p");
  assert_words(suite_job(s, 1)->arguments, "9");
  assert_words(suite_job(s, 1)->defines, "A|B=2");
  assert_string_equal(suite_case_at(s, 1)->sha256, SUM);
  assert_int_equal(g_strv_length(suite_job(s, 1)->files), 2);
  assert_true(g_str_has_suffix(suite_job(s, 1)->files[0], "/in/src/a.c"));

  assert_false(suite_keep(s, (const char *[]){"p", "r", NULL}, NULL));
  assert_true(suite_keep(s, (const char *[]){"p", NULL}, NULL));
  assert_int_equal(suite_count(s), 2);
  assert_true(suite_keep(s, (const char *[]){"p: long", NULL}, NULL));
  assert_int_equal(suite_count(s), 1);
  assert_string_equal(suite_case_at(s, 0)->label, "p:long");
}

static void names_the_file_and_the_cause(void **state) {
  (void)state;
  static const struct {
    const char *text, *cause;
  } cases[] = {{"", "no programs"},
               {"[p]\n", "files = main.c"},
               {"[p]\nfiles=absent.c\n", "[p]: absent.c"},
               {"[p]\nfiles=*.cpp\n", "*.cpp"},
               {"[p]\nfiles=main.c\nargs=1\n", "'args'"},
               {"[p]\nfiles=main.c\narguments=it's\n", "quotes"},
               {"[p]\nfiles=main.c\ninput=my données.txt\n", "one word"},
               {"[p]\nfiles=main.c\nsha256=12\n", "SHA-256"},
               {"[p]\nfiles=main.c\ndirectory=nowhere\n", "nowhere"},
               {"[p]\nfiles=main.c\n[ p ]\nfiles=main.c\n", "twice"},
               {"[p]\nstray words\n", "stray words"},
               {"[caf\xe9]\nfiles=main.c\n", "UTF-8"}};
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(GError) error = NULL;
    assert_null(suite_from_text(cases[i].text, &error));
    assert_true(g_str_has_prefix(error->message, "in/my.suite: "));
    assert_non_null(strstr(error->message, cases[i].cause));
  }
}

static void reads_prepared_workloads(void **state) {
  (void)state;
  put("wl/one/ready", "");
  put("wl/one/program.bc", "");
  put("wl/one/small.args", "-c\nsome text\n");
  put("wl/one/small.sha256", SUM "\n");
  put("wl/unfinished/program.bc", "");
  g_autoptr(suite) s = suite_new();
  assert_false(suite_add_workloads(s, "wl", "huge", NULL));
  assert_false(suite_add_workloads(s, "wl", "large", NULL));
  assert_false(suite_add_workloads(s, "in", "small", NULL));
  assert_true(suite_add_workloads(s, "wl", "small", NULL));
  assert_int_equal(suite_count(s), 1);
  assert_string_equal(suite_job(s, 0)->name, "one");
  assert_words(suite_job(s, 0)->arguments, "-c|some text");
  assert_string_equal(suite_case_at(s, 0)->sha256, SUM);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(reads_files_as_people_save_them),
                                     cmocka_unit_test(inputs_take_their_programs_keys),
                                     cmocka_unit_test(names_the_file_and_the_cause),
                                     cmocka_unit_test(reads_prepared_workloads)};
  return cmocka_run_group_tests(tests, enter_scratch, remove_scratch);
}
