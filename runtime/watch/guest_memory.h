/* guest_memory.h: reads a guest's own memory from the compiler's process, through any of its
 * threads. Reading changes nothing there, and never makes a page that it did not have. */
#pragma once

#include "runtime/space.h"

#include <sys/types.h>

bool guest_read(pid_t thread, uintptr_t address, void *to, size_t size);

/* An array of arena: the writable mappings outside the shared space. */
GArray *guest_mappings_new(pid_t thread);
const arena *guest_mapping_at(const GArray *mappings, uintptr_t address);

/* Hands over every page of those mappings that has been used. False if one cannot be read. */
typedef void page_sink(void *context, const void *bytes, size_t size);
bool guest_read_all(pid_t thread, page_sink *sink, void *context);
