#include "collect/search.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { BATCH = 7 };
static const double HORIZON_MS = 1000;

/* A made-up function: every step costs 1 ms to compile, and only the wanted ones speed it up. */
static const modifier WANTED = STEP_BIT(STEP_SROA_1) | STEP_BIT(STEP_INLINE) |
                               STEP_BIT(STEP_CODEGEN) | STEP_BIT(STEP_GREEDY) | STEP_BIT(STEP_GVN) |
                               STEP_BIT(STEP_LSR);

static record experiment(modifier m, search_kind kind, const search_subject *who) {
  return (record){.modifier = m,
                  .calls = 1,
                  .reference_calls = 1,
                  .reference_total_ns = 1000,
                  .program_ns = 10000,
                  .total_ns = 1000 + 100 * (uint64_t)__builtin_popcountll(WANTED & ~m),
                  .compile_ns = 1000000 * (uint64_t)__builtin_popcountll(m),
                  .program = who->program,
                  .function = who->function,
                  .features = *who->features,
                  .search = (uint8_t)kind};
}

/* Returns the least cost found. */
static double try_on(search *s, search_kind kind, archive *history, unsigned function,
                     unsigned experiments) {
  g_autofree char *name = g_strdup_printf("f%u", function);
  features vector = {.value = {[FEATURE_INSTRUCTIONS] = (uint16_t)(100 + function)}};
  search_subject who = {archive_intern(history, "program"), archive_intern(history, name), &vector};
  double best_ms = INFINITY;
  for (unsigned count = 1; experiments && count; experiments -= count) {
    modifier next[BATCH];
    count = search_propose(s, &who, next, MIN(experiments, BATCH));
    for (unsigned i = 0; i < count; i++) {
      record r = experiment(next[i], kind, &who);
      best_ms = MIN(best_ms, search_cost_ms(&r, HORIZON_MS));
      g_array_append_val(history->records, r);
    }
  }
  return best_ms;
}

static search *search_of(search_kind kind, const archive *history) {
  return search_new(&(search_options){kind, 1, NULL, HORIZON_MS}, history);
}

static void random_modifiers_expire_and_the_null_one_is_third(void **state) {
  (void)state;
  g_autoptr(archive) history = archive_new();
  g_autoptr(search) s = search_of(SEARCH_RANDOM, history);
  for (unsigned f = 0; f < 60; f++) try_on(s, SEARCH_RANDOM, history, f, 4);
  for (size_t f = 0; f < 60; f++) {
    assert_int_equal(archive_record(history, 4 * f + 2)->modifier, MODIFIER_O2);
    assert_int_equal(
        archive_record(history, 4 * f)->modifier == archive_record(history, 0)->modifier, f < 50);
  }
}

static void progressive_modifiers_are_unique_and_drop_up_to_a_quarter(void **state) {
  (void)state;
  g_autoptr(archive) history = archive_new();
  g_autoptr(search) s = search_of(SEARCH_PROGRESSIVE, history);
  try_on(s, SEARCH_PROGRESSIVE, history, 0, 3000);
  assert_int_equal(history->records->len, 2000);
  assert_int_equal(archive_record(history, 0)->modifier, MODIFIER_O2);
  double dropped[4] = {0};
  for (unsigned i = 0; i < 2000; i++)
    dropped[i / 500] += __builtin_popcountll(MODIFIER_O2 & ~archive_record(history, i)->modifier) /
                        (500.0 * (double)STEP_COUNT);
  for (unsigned quarter = 0; quarter < 4; quarter++)
    assert_float_equal(dropped[quarter], (quarter + 0.5) / 16, 0.02);
}

static void a_resumed_search_continues_as_if_unbroken(void **state) {
  (void)state;
  for (search_kind kind = 0; kind < SEARCH_LIST; kind++) {
    g_autoptr(archive) whole = archive_new();
    g_autoptr(archive) broken = archive_new();
    g_autoptr(search) unbroken = search_of(kind, whole);
    try_on(unbroken, kind, whole, 0, 3 * BATCH);
    for (unsigned round = 0; round < 3; round++) {
      g_autoptr(search) resumed = search_of(kind, broken);
      try_on(resumed, kind, broken, 0, BATCH);
    }
    assert_int_equal(broken->records->len, 3 * BATCH);
    assert_memory_equal(whole->records->data, broken->records->data, sizeof(record) * 3 * BATCH);
  }
}

static double best_of(search_kind kind, archive *history, unsigned function, unsigned experiments) {
  g_autoptr(search) s = search_of(kind, history);
  return try_on(s, kind, history, function, experiments);
}

static void guided_searches_beat_chance(void **state) {
  (void)state;
  g_autoptr(archive) history = archive_new();
  double random_ms = best_of(SEARCH_RANDOM, history, 0, 84);
  assert_true(best_of(SEARCH_FEEDBACK, history, 1, 42) < random_ms);
  double greedy_ms = best_of(SEARCH_GREEDY, history, 2, 84);
  assert_true(greedy_ms < random_ms);
  /* A new function starts from what its neighbours found. */
  assert_true(best_of(SEARCH_SIMILAR, history, 3, BATCH) <= greedy_ms);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(random_modifiers_expire_and_the_null_one_is_third),
      cmocka_unit_test(progressive_modifiers_are_unique_and_drop_up_to_a_quarter),
      cmocka_unit_test(a_resumed_search_continues_as_if_unbroken),
      cmocka_unit_test(guided_searches_beat_chance)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
