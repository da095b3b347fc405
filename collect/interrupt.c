#include "collect/interrupt.h"

static volatile sig_atomic_t interrupted;
static void note_interrupt(int number) { interrupted = number; }

interrupt_handlers interrupt_catch(void) {
  interrupted = 0;
  return (interrupt_handlers){signal(SIGINT, note_interrupt), signal(SIGTERM, note_interrupt)};
}

void interrupt_release(interrupt_handlers earlier) {
  signal(SIGINT, earlier.on_interrupt);
  signal(SIGTERM, earlier.on_terminate);
}

bool interrupt_came(void) { return interrupted; }
