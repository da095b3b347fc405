/* ahead.h: waking the compiler takes a guest as long as compiling a small function does. So an
 * answer brings along the callees that are nearly sure to run, and an idle core takes the less
 * likely ones. */
#pragma once

#include "runtime/engine.h"

typedef struct ahead ahead;

/* `wanted` says whether a function may get baseline code before it is called. */
typedef bool ahead_filter(void *context, uint32_t function);
ahead *ahead_new(engine *e, bool probes, ahead_filter *wanted, void *context);

/* Gives a function that a guest waits for its baseline. */
void ahead_answer(ahead *a, uint32_t function);

/* Compiles one more guess; false if there is none. */
bool ahead_compile(ahead *a);
