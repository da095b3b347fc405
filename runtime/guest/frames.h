/* frames.h: unwind tables for compiled code. This folder defines _Unwind_Find_FDE, so exceptions
 * find a frame in constant time however many objects there are, with no lock and no registry. */
#pragma once

#include "runtime/space.h"

/* The frame description entry that covers the address, or NULL; `start` gets its function's. */
const uint8_t *frames_find(uintptr_t address, uintptr_t *start);

/* A row of the search table that libunwind takes, with absolute addresses. */
typedef struct {
  int32_t start, entry;
} frames_row;
