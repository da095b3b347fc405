/* ripper.h: rule induction after Cohen's RIPPER. Rules for the rarer class are grown on two thirds
 * of the examples and pruned on the rest, then revised and dropped wherever that shortens the
 * description of the rules and their exceptions. */
#pragma once

#include "train/model.h"

typedef struct {
  const features *features;
  double weight;
  bool label;
} labelled;

/* Appends to `conditions` the rules that overturn the default label, which it returns. */
bool ripper_induce(const labelled *examples, unsigned count, uint32_t seed, GArray *conditions);
