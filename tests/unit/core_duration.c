#include "core/duration.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static void reads_what_people_type(void **state) {
  (void)state;
  static const struct {
    const char *text;
    double seconds;
  } cases[] = {{"90s", 90},     {"5m", 300}, {"1.5h", 5400},   {"500ms", 0.5}, {"45", 45},
               {"1h30m", 5400}, {".5M", 30}, {" 2 min ", 120}, {"1d", 86400}};
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    double seconds = 0;
    assert_true(duration_parse(cases[i].text, &seconds, NULL));
    assert_true(seconds == cases[i].seconds);
  }
}

static void refuses_the_rest(void **state) {
  (void)state;
  static const char *const texts[] = {"",     "m",    "-5s", "0",    "5x",   "1,5h",
                                      "1h30", "1..5", "nan", "1e9s", "999d", "5s!"};
  for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
    g_autoptr(GError) error = NULL;
    double seconds = 0;
    assert_false(duration_parse(texts[i], &seconds, &error));
    assert_non_null(strstr(error->message, texts[i]));
  }
}

static void writes_two_units_at_most(void **state) {
  (void)state;
  static const struct {
    double seconds;
    const char *text;
  } cases[] = {{-3, "0s"}, {44.6, "45s"}, {59.7, "1m00s"}, {125, "2m05s"}, {5410, "1h30m"}};
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *text = duration_text_new(cases[i].seconds);
    assert_string_equal(text, cases[i].text);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(reads_what_people_type),
                                     cmocka_unit_test(refuses_the_rest),
                                     cmocka_unit_test(writes_two_units_at_most)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
