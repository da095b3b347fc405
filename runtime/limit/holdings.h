/* holdings.h: optimised code that can be freed again. Code is retired once no stub or slot leads to
 * it, and freed when a census then finds no trace of it in the guest. */
#pragma once

#include "runtime/watch/census.h"

typedef struct {
  uint32_t function, entry;
  int loop;
  size_t size; /* as a limit counts it */
  arena code, tables;
  GArray *calls; /* of call_reference */
  bool pinned;   /* it has variables of its own, whose addresses may be anywhere */
  bool in_use;   /* at the last sweep */
} holding;

typedef struct holdings holdings;

holdings *holdings_new(engine *e, census *c);

/* As linker_link does. */
const code_object *holdings_link(holdings *h, const artifact *code, GArray *calls, GError **error);

/* Of holding, with the retired ones. */
const GPtrArray *holdings_all(const holdings *h);
size_t holdings_size(const holdings *h);
bool holdings_is_retired(const holdings *h, const holding *held);

/* Notes what is in use and frees the retired code that is not. Does nothing, and returns false, if
 * the census is in doubt. */
bool holdings_sweep(holdings *h);
