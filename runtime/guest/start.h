/* start.h: turns the calling process into the guest, as the dynamic loader and libc's start-up code
 * would. From then on the process runs nothing of ours but what is in this folder. */
#pragma once

#include "runtime/guest/image.h"

/* `finish` runs when the process exits by any call, after all of the guest's own code that exit
 * would run; also in the guest's children, and maybe in a signal handler. */
_Noreturn void guest_start(const guest_image *image, const char *name, char **arguments,
                           void (*finish)(void));

/* Replaces _exit and _Exit. */
_Noreturn void guest_exit_now(int status);

/* Replace dlopen and dlsym. */
void *guest_dlopen(const char *path, int flags);
void *guest_dlsym(void *library, const char *name);
