/* policy_options.h: the options that pick a model, shared by the commands that use one. */
#pragma once

#include "train/select.h"

// clang-format off
#define MODEL_OPTIONS(o) \
  {"model", 0, 0, G_OPTION_ARG_FILENAME, &(o).model, "Use this model instead of the embedded one", "FILE"}, \
  {"balance", 0, 0, G_OPTION_ARG_DOUBLE, &(o).balance, "What a ms of run time is worth in ms of compile time", "N"}
// clang-format on
