/* wrapper.h: the timing stub that takes a function's place. It has the function's signature and
 * calls the current version between the probes, so the versions themselves hold no probe. */
#pragma once

#include "collect/timing.h"
#include "runtime/engine.h"

/* Returns the stub's address, or 0. */
uintptr_t wrapper_link(engine *e, uint32_t function, timed_function *timed, GError **error);
