/* exports.h: the program's definitions, shown to the dynamic loader as -rdynamic would, through a
 * library that holds nothing but their names and addresses. Only programs that need it pay. */
#pragma once

#include "runtime/load/program.h"

/* The address of every export until the program is placed; see interpose.h. */
enum { EXPORT_PLACEHOLDER = 1 };

bool exports_include(LLVMValueRef global);

/* Loads that library, unless it is loaded already. */
bool exports_open(program *p, GError **error);

/* Gives the exports their addresses, first opening them if the program can ask the loader. */
bool exports_complete(program *p, GError **error);
