/* continuation.h: turns a copy of a function into the loop_code of one of its regions. It works on
 * the live baseline frame, and leaves that frame as the baseline's own code would have. */
#pragma once

#include "runtime/extract/copy.h"
#include "runtime/extract/region.h"

/* Replaces the copy's function; of its blocks and calls, only the region's stay valid. Code that is
 * `replaceable` goes back to the baseline once its slot holds other code. */
bool continuation_make(copy *c, const region *r, const int32_t *frame_offsets, bool replaceable);
