/* stubs.h: a function's stub always leads to runnable code, or to the resolver. Re-pointing is one
 * store that the CPU sees whole, and code that was replaced stays mapped for the threads in it. */
#pragma once

#include "runtime/guest/image.h"
#include "runtime/link/linker.h"

typedef struct stubs stubs;

/* Writes every stub, and lists the ifuncs in the image. */
stubs *stubs_new(program *p, guest_image *image);

/* Sends a function's calls to `code`, or through the resolver if that is 0. */
void stubs_point(stubs *s, uint32_t function, uintptr_t code);

/* Lets these calls skip their stubs, now and whenever their callees move. The code that holds them
 * must not be running yet. */
void stubs_shortcut(stubs *s, const GArray *calls);

/* Undoes that, before the code is freed. */
void stubs_forget(stubs *s, const GArray *calls);
