/* census.h: finds every address of compiled code that a guest could still jump or return to, other
 * than through a stub. It may report too many, never too few. */
#pragma once

#include "runtime/engine.h"

typedef struct census census;
typedef void address_sink(void *context, uintptr_t address);

census *census_new(engine *e);

/* Reports the addresses in registers and on the threads' stacks. With `thorough`, it also searches
 * all memory if the program may keep stacks of its own, as coroutines do. Returns false if it
 * cannot be sure to have found all. */
bool census_take(census *c, bool thorough, address_sink *sink, void *context);

/* Lets go of threads that stopped too late for a census. Call it often. */
void census_tidy(census *c);
