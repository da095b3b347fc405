/* backtrace.h: on request, a guest that is killed by a fault prints its stack first. A handler of
 * the guest's own takes its place. */
#pragma once

#include "runtime/space.h"

/* `names` has one for each function, by ordinal, and is kept. */
void backtrace_on_crash(const char *const *names);
