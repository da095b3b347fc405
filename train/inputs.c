#include "train/inputs.h"

#include <glib.h>
#include <math.h>

#define AS_ROW(kind, a, b) {kind, FEATURE_##a, FEATURE_##b},
static const struct {
  enum { RATIO = '/', PRODUCT = '*' } kind;
  feature a, b;
} derived[] = {DERIVED_INPUTS(AS_ROW)};

inputs inputs_derive(const features *vector) {
  inputs x;
  for (feature f = 0; f < FEATURE_COUNT; f++)
    x.value[f] = f < FEATURE_RUN_STRAIGHT ? log2(1.0 + vector->value[f]) : vector->value[f] / 32.0;
  for (size_t i = 0; i < G_N_ELEMENTS(derived); i++) {
    feature a = derived[i].a, b = derived[i].b;
    /* A ratio is taken as a share of the sum, which has no outliers. */
    x.value[FEATURE_COUNT + i] =
        derived[i].kind == PRODUCT ? x.value[a] * x.value[b]
                                   : vector->value[a] / (1.0 + vector->value[a] + vector->value[b]);
  }
  return x;
}

inputs inputs_raw(const features *vector) {
  inputs x = {0};
  for (feature f = 0; f < FEATURE_COUNT; f++) x.value[f] = vector->value[f];
  return x;
}

inputs inputs_scale(inputs x, const scaling *s) {
  for (unsigned i = 0; i < INPUT_COUNT; i++) x.value[i] = (x.value[i] - s->shift[i]) * s->scale[i];
  return x;
}

double linear_value(const linear *l, const inputs *x) {
  double sum = l->intercept;
  for (unsigned i = 0; i < INPUT_COUNT; i++) sum += l->weight[i] * x->value[i];
  return CLAMP(sum, l->low, l->high);
}

char *input_name_new(unsigned input) {
  if (input < FEATURE_COUNT) return g_strdup(feature_name(input));
  input -= FEATURE_COUNT;
  return g_strdup_printf("%s%c%s", feature_name(derived[input].a), derived[input].kind,
                         feature_name(derived[input].b));
}
