/* pins.h: plans that were measured on one function, which a model offers it in place of its
 * predictions. Pins are sorted by name, and their plans' texts need no escaping inside quotes. */
#pragma once

#include "core/plan.h"

/* The name under which a pin serves every function that has none of its own. */
#define PIN_OTHERS ""

/* The ratios are over -O2's times or, for a plan with a pass string, over -O3's. */
typedef struct {
  const char *function;
  plan plan;
  double compile_ratio, slowdown;
} pin;

typedef struct {
  GArray *all; /* of pin */
  GStringChunk *texts;
} pins;

void pins_init(pins *p);
void pins_clear(pins *p);

static inline const pin *pins_at(const pins *p, unsigned index) {
  return &g_array_index(p->all, pin, index);
}

/* Copies the pin's texts. A function may have several pins, added from lean to fast. */
void pins_add(pins *p, const pin *added);
void pins_remove(pins *p, const char *function);

/* Gives the function LLVM's own "O2" or "O3", and no other plan. */
void pins_set_level(pins *p, const char *function, const char *level);

/* The first of the pins with exactly this name, which follow each other; NULL if there is none. */
const pin *pins_named(const pins *p, const char *function, unsigned *count);

#define PINS_TYPE "a(aysssutdd)"
GVariant *pins_encode(const pins *p);
bool pins_decode(pins *p, GVariant *value);
