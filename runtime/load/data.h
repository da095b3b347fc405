/* data.h: the program's variables, laid out as a linker would: by section, constants read-only. */
#pragma once

#include "runtime/guest/image.h"
#include "runtime/load/program.h"

/* Gives every variable its address and maps the memory. `spare` bytes more stay free in the data
 * arena. Fills in the image's thread-local layout. */
bool data_place(program *p, size_t spare, guest_image *image, GError **error);

/* Writes the initial values, and lists in the image what the guest must call. */
void data_fill(program *p, guest_image *image);

unsigned data_alignment(const program *p, const symbol *variable);
