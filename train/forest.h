/* forest.h: extremely randomised regression trees (Geurts, Ernst and Wehenkel, 2006) that predict
 * several modifiers' slowdowns at once. A plan without the vectorisers costs most functions nothing
 * and a few of them dearly, which no linear fit can express. A child always follows its parent. */
#pragma once

#include "train/inputs.h"

#include <glib.h>
#include <stdbool.h>

enum { FOREST_MOST_OUTPUTS = 64, FOREST_LEAF = INPUT_COUNT };

typedef struct {
  uint32_t input; /* FOREST_LEAF for a leaf */
  uint32_t
      next; /* the child at or above the threshold, the other being next in line; or a leaf's row */
  double threshold;
} forest_node;

typedef struct {
  GArray *roots;     /* of uint32_t */
  GArray *nodes;     /* of forest_node */
  GArray *modifiers; /* of modifier: one for each output */
  GArray *leaves;    /* of uint16_t: a row of outputs for each leaf, in thousandths */
} forest;

void forest_init(forest *f);
void forest_clear(forest *f);
bool forest_is_valid(const forest *f);

/* Writes one number for each output. */
void forest_predict(const forest *f, const inputs *x, double *outputs);

typedef struct {
  unsigned row_count;
  const inputs *rows;
  const double *weights;
  const double *targets;  /* a row of outputs for each row; NAN where there is none */
  const double *averages; /* for each output */
} forest_examples;

/* For the modifiers that the forest already lists. */
void forest_grow(forest *f, const forest_examples *examples, uint32_t seed);

/* Drops the outputs that are not wanted. */
void forest_keep(forest *f, const bool *wanted);
