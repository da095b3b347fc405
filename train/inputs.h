/* inputs.h: what regressions see of a function: the logarithm of each count, each share, then
 * ratios and products of features. Models store weights by position, so a change needs a new model
 * version. */
#pragma once

#include "core/feature.h"

// clang-format off
#define DERIVED_INPUTS(X) \
  X(RATIO,   INNER_LOOP_WORK,   INSTRUCTIONS) \
  X(RATIO,   RUN_ARITHMETIC,    RUN_BRANCHES) \
  X(RATIO,   SHORT_LOOPS,       LOOPS) \
  X(RATIO,   COUNTED_LOOPS,     LOOPS) \
  X(RATIO,   LOOPS,             BRANCH) \
  X(RATIO,   STORE,             LOAD) \
  X(RATIO,   GLOBAL_ACCESS,     LOAD) \
  X(RATIO,   ARRAY_ADDRESS,     FIELD_ADDRESS) \
  X(RATIO,   ARRAY_ADDRESS,     BLOCKS) \
  X(RATIO,   RUN_ARRAYS,        RUN_BRANCHES) \
  X(RATIO,   CALL,              BLOCKS) \
  X(RATIO,   IMPORTED_CALL,     BLOCKS) \
  X(RATIO,   IMPORTED_CALL,     CALL) \
  X(RATIO,   SWITCH_CASES,      BRANCH) \
  X(RATIO,   FLOAT_MUL,         BLOCKS) \
  X(PRODUCT, RUN_STRAIGHT,      RUN_ARRAYS) \
  X(PRODUCT, RUN_STRAIGHT,      RUN_FLOAT) \
  X(PRODUCT, RUN_STRAIGHT,      RUN_TRIPS) \
  X(PRODUCT, RUN_STRAIGHT,      RUN_ARITHMETIC) \
  X(PRODUCT, RUN_SHORT,         RUN_ARRAYS) \
  X(PRODUCT, INSTRUCTIONS,      INSTRUCTIONS)
// clang-format on

#define INPUT_AS_ID(kind, a, b) INPUT_##a##_##kind##_##b,
enum { INPUT_LAST_FEATURE = FEATURE_COUNT - 1, DERIVED_INPUTS(INPUT_AS_ID) INPUT_COUNT };

typedef struct {
  double value[INPUT_COUNT];
} inputs;

/* Maps x to (x - shift) * scale. */
typedef struct {
  double shift[INPUT_COUNT], scale[INPUT_COUNT];
} scaling;

/* intercept + weight . inputs, held between low and high. */
typedef struct {
  double intercept, low, high, weight[INPUT_COUNT];
} linear;

inputs inputs_derive(const features *vector);

/* The features as they are, and zeros for the rest: what the SVM sees. */
inputs inputs_raw(const features *vector);

inputs inputs_scale(inputs x, const scaling *s);
double linear_value(const linear *l, const inputs *x);

/* Such as "store/load". Free with g_free. */
char *input_name_new(unsigned input);
