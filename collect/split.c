#include "collect/split.h"

/* Far apart, so that sweeps with the seeds 1 and 2 have no shard in common. */
static const uint32_t SEED_STRIDE = 0x9e3779b9;

/* Maps each program's name to its position among the programs. */
static GHashTable *positions_new(const suite *programs) {
  GHashTable *positions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (unsigned i = 0; i < suite_count(programs); i++) {
    const char *name = suite_job(programs, i)->name;
    if (!g_hash_table_contains(positions, name))
      g_hash_table_insert(positions, g_strdup(name),
                          GUINT_TO_POINTER(g_hash_table_size(positions)));
  }
  return positions;
}

unsigned split_count(const suite *programs, const search_options *search, unsigned wanted) {
  g_autoptr(GHashTable) positions = positions_new(programs);
  unsigned count = g_hash_table_size(positions);
  if (!wanted) return count;
  /* The greedy search draws no dice, and its second half needs all of its first. */
  if (search->kind == SEARCH_GREEDY) return MIN(wanted, count);
  return search->kind == SEARCH_LIST ? MIN(wanted, count * search->list->len) : wanted;
}

void split_narrow(suite *programs, search_options *search, GArray *list, unsigned shard,
                  unsigned shards) {
  g_autoptr(GHashTable) positions = positions_new(programs);
  unsigned hands = MAX(1, MIN(shards, g_hash_table_size(positions))), hand = shard % hands;
  for (unsigned i = suite_count(programs); i-- > 0;)
    if (GPOINTER_TO_UINT(g_hash_table_lookup(positions, suite_job(programs, i)->name)) % hands !=
        hand)
      g_array_remove_index(programs->cases, i);

  unsigned part = shard / hands, parts = (shards - hand + hands - 1) / hands;
  search->seed += part * SEED_STRIDE;
  for (unsigned i = part; search->list && i < search->list->len; i += parts)
    g_array_append_val(list, g_array_index(search->list, modifier, i));
  search->list = list;
}
