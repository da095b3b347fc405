/* support.h: what a native link takes from static libraries, and so dlsym cannot find. */
#pragma once

#include <stdint.h>

/* 0 for any other name. */
uintptr_t guest_support_find(const char *name);

/* atexit, for the guest and for us: ours is a no-op, to spare each run LLVM's destructors. */
int guest_atexit(void (*handler)(void));
