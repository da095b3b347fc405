/* eviction.h: an eviction policy says what each function's optimised code is worth, and
 * eviction_make_room keeps the most worth in the room there is. A running program and a replayed
 * trace use the same policies. Worths compare only within one policy. */
#pragma once

#include "adapt/trace.h"

// clang-format off
#define EVICTIONS(X) \
  X(REACTIVE,   reactive,   "reactive") \
  X(STACK_SCAN, stack_scan, "stack-scan") \
  X(OFFLINE,    offline,    "offline") \
  X(FUTURE,     future,     "future")
// clang-format on
#define EVICTION_AS_ID(id, stem, name) EVICTION_##id,
typedef enum { EVICTIONS(EVICTION_AS_ID) EVICTION_COUNT } eviction_kind;

const char *eviction_name(eviction_kind kind);
bool eviction_parse(const char *text, eviction_kind *kind, GError **error);

static inline bool eviction_needs_trace(eviction_kind kind) {
  return kind == EVICTION_OFFLINE || kind == EVICTION_FUTURE;
}

typedef struct eviction eviction;
struct eviction {
  /* An interval has ended, in which the run came `progress` intervals further in its trace. */
  void (*observe)(eviction *self, const GArray *activities, double progress);
  double (*worth)(const eviction *self, uint32_t function, bool resident);
  void (*admitted)(eviction *self, uint32_t function); /* may be NULL */
  void (*clear)(eviction *self);
};

/* Where the policy needs `recorded`, it borrows that, and its functions must be the run's. */
eviction *eviction_new(eviction_kind kind, uint32_t function_count, const trace *recorded);
void eviction_free(eviction *policy);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(eviction, eviction_free)

#define EVICTION_AS_PROTOTYPE(id, stem, name) \
  eviction *eviction_##stem##_new(uint32_t function_count, const trace *recorded);
EVICTIONS(EVICTION_AS_PROTOTYPE)

typedef struct {
  uint32_t function;
  size_t size;
  double worth;
} resident;

/* By worth for its size, the least first. */
int resident_compare(const void *left, const void *right);

/* Cuts the array of resident down to those that must go to free `shortfall` bytes. Returns false if
 * they are worth more than the newcomer, or too few. */
bool eviction_make_room(GArray *residents, size_t shortfall, double newcomer_worth);
