#include "runtime/guest/cycles.h"
#include "runtime/trigger/trigger.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static void each_trigger_fires_on_its_own_measure(void **state) {
  (void)state;
  const evidence then = {{50, 1}, {50, 1}, 50};
  const struct {
    const char *name;
    evidence now;
  } cases[] = {{"counts", {{150, 2}, {149, 2}, 149}},
               {"samples", {{149, 2}, {150, 2}, 149}},
               {"cycles", {{149, 2}, {149, 2}, 150}}};
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    const trigger *t = trigger_named(cases[i].name, NULL);
    if (t->prepare) t->prepare();
    for (size_t k = 0; k < G_N_ELEMENTS(cases); k++)
      assert_int_equal(trigger_fires(&(trigger_rule){t, 100, 0}, &then, &cases[k].now), i == k);
    assert_false(trigger_fires(&(trigger_rule){t, 0, 0}, &then, &cases[i].now));
  }
}

static void counts_back_up_another_trigger(void **state) {
  (void)state;
  const trigger_rule rule = {&trigger_samples, 1000, 20};
  assert_false(trigger_fires(&rule, &(evidence){0}, &(evidence){.counted = {19, 0}}));
  assert_true(trigger_fires(&rule, &(evidence){0}, &(evidence){.counted = {20, 0}}));
}

typedef struct {
  unsigned thread;
  uint64_t at;
  cycle_account *next;
} probe;

static void play(const probe *probes, size_t count, uint64_t reading_cost) {
  cycle_meter meters[2] = {0};
  for (const probe *p = probes; p < probes + count; p++)
    cycle_meter_switch(&meters[p->thread], p->at, reading_cost, p->next);
}

static void a_caller_pays_for_neither_callee_nor_compiler(void **state) {
  (void)state;
  cycle_account caller = 0, callee = 0;
  /* The callee is compiled between 110 and 9000. */
  const probe probes[] = {{0, 10, &caller}, {0, 110, NULL},     {0, 9000, &callee},
                          {0, 9500, NULL},  {0, 9510, &caller}, {0, 9540, NULL}};
  play(probes, G_N_ELEMENTS(probes), 5);
  assert_int_equal(caller, 95 + 25);
  assert_int_equal(callee, 495);
}

static void threads_are_kept_apart(void **state) {
  (void)state;
  cycle_account first = 0, second = 0;
  const probe probes[] = {
      {0, 0, &first}, {1, 10, &second}, {1, 30, &first}, {0, 100, NULL}, {1, 1030, NULL}};
  play(probes, G_N_ELEMENTS(probes), 0);
  assert_int_equal(first, 100 + 1000);
  assert_int_equal(second, 20);
}

static void time_off_the_cpu_is_nobodys(void **state) {
  (void)state;
  cycle_account loop = 0;
  const probe probes[] = {{0, 0, &loop}, {0, 700, &loop}, {0, 9000000, &loop}, {0, 9000300, NULL}};
  play(probes, G_N_ELEMENTS(probes), 0);
  assert_int_equal(loop, 1000);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_trigger_fires_on_its_own_measure),
      cmocka_unit_test(counts_back_up_another_trigger),
      cmocka_unit_test(a_caller_pays_for_neither_callee_nor_compiler),
      cmocka_unit_test(threads_are_kept_apart), cmocka_unit_test(time_off_the_cpu_is_nobodys)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
