/* compile_commands.h: the sources of a compile_commands.json, each with its own flags. */
#pragma once

#include "runtime/load/frontend.h"

/* Appends an input for each C or C++ file listed, once, with `extra_flags` after its own. */
bool compile_commands_read(const char *path, char **extra_flags, GPtrArray *inputs, GError **error);

/* The words may be meant for gcc, so only flags that decide what a source means are carried over.
 */
void compile_commands_add_flags(char **words, GStrvBuilder *flags);
