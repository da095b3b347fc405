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
static int least_worth_first(const void *left, const void *right, void *context) {
  const eviction *policy = context;
  const resident *a = left, *b = right;
  double first = policy->worth(policy, a->function, true) / (double)a->size,
         second = policy->worth(policy, b->function, true) / (double)b->size;
  if (first != second) return first < second ? -1 : 1;
  return (a->size < b->size) - (a->size > b->size);
}

bool eviction_make_room(const eviction *policy, GArray *residents, size_t shortfall,
                        uint32_t newcomer) {
  g_array_sort_with_data(residents, least_worth_first, (void *)policy);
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
      lost += policy->worth(policy, victim.function, true);
      continue;
    }
    freed -= victim.size;
    g_array_remove_index(residents, i);
  }
  return lost <= policy->worth(policy, newcomer, false);
}
