/* perf_map.h: the file from which `perf report` takes the names of compiled code. */
#pragma once

#include "runtime/load/program.h"

#include <sys/types.h>

void perf_map_add(pid_t guest, const program *p, const code_object *linked, bool first);
