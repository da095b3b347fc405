#include "adapt/eviction.h"

#include <string.h>

#define EVICTION_AS_ROW(id, stem, name) {name, eviction_##stem##_new},
static const struct {
  const char *name;
  eviction *(*make)(uint32_t function_count, const trace *recorded);
} kinds[] = {EVICTIONS(EVICTION_AS_ROW)};

const char *eviction_name(eviction_kind kind) { return kinds[kind].name; }

#define EVICTION_AS_TEXT(id, stem, name) " " name
bool eviction_parse(const char *text, eviction_kind *kind, GError **error) {
  for (*kind = 0; *kind < EVICTION_COUNT; ++*kind)
    if (strcmp(text, kinds[*kind].name) == 0) return true;
  return fail(error, "unknown eviction policy '%s'; the policies are" EVICTIONS(EVICTION_AS_TEXT),
              text);
}

eviction *eviction_new(eviction_kind kind, uint32_t function_count, const trace *recorded) {
  return kinds[kind].make(function_count, recorded);
}

void eviction_free(eviction *policy) {
  if (policy) policy->clear(policy);
  g_free(policy);
}

/* Among equals the largest goes first, so that fewer do. */
int resident_compare(const void *left, const void *right) {
  const resident *a = left, *b = right;
  double first = a->worth / (double)a->size, second = b->worth / (double)b->size;
  if (first != second) return first < second ? -1 : 1;
  return (a->size < b->size) - (a->size > b->size);
}

bool eviction_make_room(GArray *residents, size_t shortfall, double newcomer_worth) {
  for (unsigned i = residents->len; i-- > 0;)
    if (g_array_index(residents, resident, i).worth > newcomer_worth)
      g_array_remove_index_fast(residents, i);
  g_array_sort(residents, resident_compare);
  size_t freed = 0;
  unsigned count = 0;
  while (freed < shortfall && count < residents->len)
    freed += g_array_index(residents, resident, count++).size;
  if (freed < shortfall) return false;
  g_array_set_size(residents, count);
  double lost = 0;
  /* A large victim can make the small ones before it needless. */
  for (unsigned i = count; i-- > 0;) {
    resident victim = g_array_index(residents, resident, i);
    if (freed - victim.size < shortfall) {
      lost += victim.worth;
      continue;
    }
    freed -= victim.size;
    g_array_remove_index(residents, i);
  }
  return lost <= newcomer_worth;
}
