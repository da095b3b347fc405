/* calls.h: what runs in the guest when it needs code. It keeps the promises of channel.h. */
#pragma once

#include "runtime/channel.h"

/* A stub pushes its function's ordinal and jumps here; all registers reach the function intact. */
void guest_resolver(void);

/* Returns the code to run, waiting for it if need be. */
uintptr_t guest_resolve(uint32_t function);

/* A loop_code that counts the slot's trips down and then waits for new code. */
unsigned guest_count_trips(char *anchor, loop_slot *slot);
