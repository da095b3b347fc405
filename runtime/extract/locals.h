/* locals.h: how a loop's code gets at each local of the baseline frame. A local whose address
 * others may hold stays where it is; the rest are copied, and only where their value is live, so
 * that the optimiser can keep them in registers. */
#pragma once

#include "runtime/extract/frame.h"
#include "runtime/extract/region.h"

typedef enum { LOCAL_UNUSED, LOCAL_IN_PLACE, LOCAL_COPIED } local_home;

typedef struct {
  local_home home;
  bool written; /* in the region */
  bool live_on_entry;
  bool *live_at_exit; /* for a copied local: by the index of the exit */
} local_use;

/* One for each local of the frame. */
GArray *locals_analyse(const copy *c, const frame *f, const region *r);
