/* interrupt.h: between interrupt_catch and interrupt_release, SIGINT and SIGTERM only raise a flag,
 * so that work can end at a point where nothing is lost. */
#pragma once

#include <signal.h>
#include <stdbool.h>

typedef struct {
  sighandler_t on_interrupt, on_terminate;
} interrupt_handlers;

/* Lowers the flag. Returns the handlers to put back. */
interrupt_handlers interrupt_catch(void);
void interrupt_release(interrupt_handlers earlier);

bool interrupt_came(void);
