/* libraries.h: what a program may use without defining it: the shared libraries in the process,
 * and the few things that a native link would add statically. */
#pragma once

#include "runtime/load/sources.h"

#include <stdint.h>

/* Loads the shared libraries among the files and the job's -l options, for good. An -l that names
 * an archive joins the files' objects. */
bool libraries_load(const job *j, const sources *files, GError **error);

/* Loads the C++, atomics or OpenMP library if the symbol is of its kind; returns whether it did. */
bool libraries_load_for(const char *symbol);

/* 0 if no library defines it. */
uintptr_t libraries_find(const char *symbol);
