#include "collect/split.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { MOST = 6, MODIFIERS = 5, INPUTS = 2 };

/* Programs named a, b, ..., each with two inputs that are not listed together. */
static suite *programs_new(unsigned count) {
  suite *s = suite_new();
  for (unsigned i = 0; i < INPUTS * count; i++) {
    suite_case c = {.job.name = g_strdup_printf("%c", 'a' + i % count)};
    g_array_append_val(s->cases, c);
  }
  return s;
}

static GArray *list_new(unsigned count) {
  GArray *list = g_array_new(FALSE, FALSE, sizeof(modifier));
  for (modifier m = 0; m < count; m++) g_array_append_val(list, m);
  return list;
}

static void check_split(unsigned count, unsigned wanted) {
  g_autoptr(GArray) list = list_new(MODIFIERS);
  g_autoptr(suite) all = programs_new(count);
  const search_options whole = {.kind = SEARCH_LIST, .seed = 1, .list = list};
  unsigned shards = split_count(all, &whole, wanted), tries[MOST][MODIFIERS] = {0};
  assert_int_equal(shards, MIN(wanted, count * MODIFIERS));
  g_autoptr(GHashTable) seeds = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (unsigned shard = 0; shard < shards; shard++) {
    g_autoptr(suite) own = programs_new(count);
    g_autoptr(GArray) own_list = list_new(0);
    search_options search = whole;
    split_narrow(own, &search, own_list, shard, shards);
    assert_true(suite_count(own) > 0 && search.list->len > 0);
    for (unsigned i = 0; i < suite_count(own); i++) {
      char name = suite_job(own, i)->name[0];
      for (unsigned m = 0; m < search.list->len; m++)
        tries[name - 'a'][g_array_index(search.list, modifier, m)]++;
      if (i < suite_count(own) / INPUTS)
        assert_true(g_hash_table_add(seeds, g_strdup_printf("%c %u", name, search.seed)));
    }
  }
  for (unsigned p = 0; p < count; p++)
    for (unsigned m = 0; m < MODIFIERS; m++) assert_int_equal(tries[p][m], INPUTS);
}

static void every_experiment_belongs_to_one_shard(void **state) {
  (void)state;
  for (unsigned count = 1; count <= MOST; count++)
    for (unsigned wanted = 1; wanted <= MOST * MODIFIERS + 1; wanted++) check_split(count, wanted);
}

static void a_greedy_search_is_not_split(void **state) {
  (void)state;
  g_autoptr(suite) all = programs_new(3);
  assert_int_equal(split_count(all, &(search_options){.kind = SEARCH_GREEDY}, 8), 3);
  assert_int_equal(split_count(all, &(search_options){.kind = SEARCH_SIMILAR}, 8), 8);
  assert_int_equal(split_count(all, &(search_options){.kind = SEARCH_SIMILAR}, 0), 3);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(every_experiment_belongs_to_one_shard),
                                     cmocka_unit_test(a_greedy_search_is_not_split)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
