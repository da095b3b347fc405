/* Code is worth what it did in the whole of an earlier run. What that run never saw goes last. */
#include "adapt/eviction.h"

#include <math.h>

typedef struct {
  eviction base;
  double *totals;
} offline;

static void observe(eviction *self, const GArray *activities, double progress) {
  (void)self, (void)activities, (void)progress;
}

static double worth(const eviction *self, uint32_t function, bool is_resident) {
  (void)is_resident;
  double total = ((const offline *)self)->totals[function];
  return total > 0 ? total : INFINITY;
}

static void clear(eviction *self) { g_free(((offline *)self)->totals); }

eviction *eviction_offline_new(uint32_t function_count, const trace *recorded) {
  (void)function_count;
  offline *o = g_new(offline, 1);
  *o = (offline){{observe, worth, NULL, clear}, trace_totals_new(recorded)};
  return &o->base;
}
