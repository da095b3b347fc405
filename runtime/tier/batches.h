/* batches.h: setting up LLVM's back end costs as much as compiling a small function, so a baseline
 * compilation takes along the callees that are likely to run, and queues the less likely ones. */
#pragma once

#include "runtime/engine.h"

typedef struct batches batches;

/* `wanted` says whether a function may get baseline code before it is called. */
typedef bool batch_filter(void *context, uint32_t function);
batches *batches_new(engine *e, bool probes, batch_filter *wanted, void *context);

/* Compiles and enters the function, and likely callees with it. Returns the code, or NULL if the
 * function needed other means; see engine_need_baseline. */
artifact *batches_compile(batches *b, uint32_t function);

/* Compiles one small batch of queued callees; NULL if there are none. */
artifact *batches_compile_ahead(batches *b);
