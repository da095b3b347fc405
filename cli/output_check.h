/* output_check.h: a command never writes its result over one of the files that it reads. */
#pragma once

#include "core/error.h"

/* `inputs` ends in NULL. The nouns are for the message: "archives" and "model". */
bool output_check(const char *output, char **inputs, const char *inputs_noun,
                  const char *output_noun, GError **error);
