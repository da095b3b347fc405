/* libraries.h: what a program may use without defining it: the shared libraries in the process,
 * and the few things that a native link would add statically. */
#pragma once

#include "core/error.h"
#include "core/job.h"

#include <stdint.h>

/* Loads the job's -l libraries, for good. */
bool libraries_load(const job *j, GError **error);

/* Loads the C++ library if the symbol is one of its kind; returns whether it did. */
bool libraries_load_for(const char *symbol);

/* 0 if no library defines it. */
uintptr_t libraries_find(const char *symbol);
