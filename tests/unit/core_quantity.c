#include "core/quantity.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static void reads_sizes_and_counts(void **state) {
  (void)state;
  static const struct {
    const char *text;
    quantity_kind kind;
    double amount;
  } cases[] = {{"64K", QUANTITY_BYTES, 65536},      {"8M", QUANTITY_BYTES, 8 << 20},
               {" 1.5 kib ", QUANTITY_BYTES, 1536}, {"2MB", QUANTITY_BYTES, 2 << 20},
               {"100b", QUANTITY_BYTES, 100},       {"20k", QUANTITY_COUNT, 20000},
               {"1e6", QUANTITY_COUNT, 1e6},        {"1T", QUANTITY_COUNT, 1e12}};
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    double amount = 0;
    assert_true(quantity_parse(cases[i].text, cases[i].kind, &amount, NULL));
    assert_true(amount == cases[i].amount);
  }
}

static void names_what_it_refuses(void **state) {
  (void)state;
  static const char *const texts[] = {"K", "0", "-4K", "1,5M", "4KK", "nan", "inf", "5kb", "50%"};
  for (const char *const *text = texts; text < texts + G_N_ELEMENTS(texts); text++) {
    g_autoptr(GError) error = NULL;
    assert_false(quantity_parse(*text, QUANTITY_COUNT, &(double){0}, &error));
    assert_non_null(strstr(error->message, *text));
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(reads_sizes_and_counts),
                                     cmocka_unit_test(names_what_it_refuses)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
