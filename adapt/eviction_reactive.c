/* Code is worth what it did in the recent past: an average that decays with each interval. */
#include "adapt/eviction.h"

static const double ALPHA = 0.1;

typedef struct {
  eviction base;
  double *averages; /* times `scale`, so that an interval touches only what ran in it */
  uint32_t function_count;
  double scale;
} reactive;

static void observe(eviction *self, const GArray *activities, double progress) {
  static const double LARGEST_SCALE = 1e100;
  (void)progress;
  reactive *r = (reactive *)self;
  if ((r->scale /= 1 - ALPHA) > LARGEST_SCALE) {
    for (uint32_t f = 0; f < r->function_count; f++) r->averages[f] /= r->scale;
    r->scale = 1;
  }
  for (unsigned i = 0; i < activities->len; i++) {
    const activity *a = &g_array_index(activities, activity, i);
    r->averages[a->function] += ALPHA * a->amount * r->scale;
  }
}

static double worth(const eviction *self, uint32_t function, bool is_resident) {
  (void)is_resident;
  const reactive *r = (const reactive *)self;
  return r->averages[function] / r->scale;
}

static void clear(eviction *self) { g_free(((reactive *)self)->averages); }

eviction *eviction_reactive_new(uint32_t function_count, const trace *recorded) {
  (void)recorded;
  reactive *r = g_new(reactive, 1);
  *r = (reactive){{observe, worth, NULL, clear}, g_new0(double, function_count), function_count, 1};
  return &r->base;
}
