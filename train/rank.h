/* rank.h: the SVM's data set. Experiments on one feature vector are ranked by R/I + C/T (time a
 * call, plus compile time over the level's call threshold), and the best become examples whose
 * class is their modifier. */
#pragma once

#include "train/train.h"

typedef struct {
  const features *features; /* borrowed from the corpus */
  unsigned class_index;
} example;

typedef struct {
  GArray *examples; /* never empty */
  GArray *classes;  /* of modifier, the most frequent first; a label is an index plus one */
  scaling scaling;  /* takes the examples' raw features to [0, 1] */
} data_set;

data_set *data_set_new(const corpus *c, unsigned level, const rank_options *options);
void data_set_free(data_set *d);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(data_set, data_set_free)

inputs data_set_row(const data_set *d, size_t index);

/* Writes PREFIX.data in LIBLINEAR's format, PREFIX.scaling and PREFIX.index. */
bool data_set_save(const data_set *d, const char *prefix, GError **error);
