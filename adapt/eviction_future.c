/* The yardstick: code is worth what a trace of the same run says that it is about to do. Later work
 * counts for less, since there is time to compile it again. */
#include "adapt/eviction.h"

#include <math.h>

static const double DISCOUNT = 0.7; /* for each interval */

typedef struct {
  unsigned interval;
  double worth; /* just before that interval */
} visit;

typedef struct {
  eviction base;
  GArray **visits; /* of visit for each function, the next one last */
  uint32_t function_count;
  double position;
} future;

static void observe(eviction *self, const GArray *activities, double progress) {
  (void)activities;
  ((future *)self)->position += progress;
}

static double worth_at(const GArray *visits, unsigned interval) {
  unsigned ahead = 0;
  for (unsigned past = visits ? visits->len : 0; ahead < past;) {
    unsigned middle = (ahead + past) / 2;
    if (g_array_index(visits, visit, middle).interval >= interval)
      ahead = middle + 1;
    else
      past = middle;
  }
  if (!ahead) return 0;
  const visit *next = &g_array_index(visits, visit, ahead - 1);
  return next->worth * pow(DISCOUNT, next->interval - interval);
}

static double worth(const eviction *self, uint32_t function, bool is_resident) {
  (void)is_resident;
  const future *f = (const future *)self;
  return worth_at(f->visits[function], (unsigned)f->position);
}

static void clear(eviction *self) {
  future *f = (future *)self;
  for (uint32_t i = 0; i < f->function_count; i++) g_clear_pointer(&f->visits[i], g_array_unref);
  g_free((void *)f->visits);
}

eviction *eviction_future_new(uint32_t function_count, const trace *recorded) {
  future *f = g_new(future, 1);
  *f = (future){{observe, worth, NULL, clear}, g_new0(GArray *, function_count), function_count, 0};
  for (unsigned i = recorded->intervals->len; i-- > 0;) {
    const GArray *interval = recorded->intervals->pdata[i];
    for (unsigned k = 0; k < interval->len; k++) {
      const activity *a = &g_array_index(interval, activity, k);
      GArray **visits = &f->visits[a->function];
      visit v = {i, a->amount + worth_at(*visits, i)};
      if (!*visits) *visits = g_array_new(FALSE, FALSE, sizeof(visit));
      g_array_append_val(*visits, v);
    }
  }
  return &f->base;
}
