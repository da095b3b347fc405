/* A sweep after each interval marks the functions on the stacks. Code may go once it has been
 * unmarked for several sweeps, and until then nothing new gets in. */
#include "adapt/eviction.h"

enum { SWEEPS_KEPT = 10 };

typedef struct {
  eviction base;
  unsigned *kept_until, sweeps;
} stack_scan;

static void mark(eviction *self, uint32_t function) {
  stack_scan *s = (stack_scan *)self;
  s->kept_until[function] = s->sweeps + SWEEPS_KEPT;
}

static void observe(eviction *self, const GArray *activities, double progress) {
  (void)progress;
  ((stack_scan *)self)->sweeps++;
  for (unsigned i = 0; i < activities->len; i++)
    if (g_array_index(activities, activity, i).on_stack)
      mark(self, g_array_index(activities, activity, i).function);
}

static double worth(const eviction *self, uint32_t function, bool is_resident) {
  const stack_scan *s = (const stack_scan *)self;
  return is_resident && s->kept_until[function] > s->sweeps;
}

static void clear(eviction *self) { g_free(((stack_scan *)self)->kept_until); }

eviction *eviction_stack_scan_new(uint32_t function_count, const trace *recorded) {
  (void)recorded;
  stack_scan *s = g_new(stack_scan, 1);
  *s = (stack_scan){{observe, worth, mark, clear}, g_new0(unsigned, function_count), 0};
  return &s->base;
}
