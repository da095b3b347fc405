/* data_options.h: the options that `rank` and `train` share: which records count, and how the SVM's
 * examples are selected from them. */
#pragma once

#include "cli/command.h"
#include "train/train.h"

typedef struct {
  train_options train;
  char **excluded;
  char *search;
  GOptionEntry entries[7];
} data_options;

/* Sets the defaults, and points the entries into the structure, which must then not move. */
void data_options_init(data_options *o);
void data_options_clear(data_options *o);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(data_options, data_options_clear)

/* After parsing: completes and checks `train`, and loads the archives that the operands name. */
archive *data_options_load(data_options *o, const command_line *line, GError **error);
