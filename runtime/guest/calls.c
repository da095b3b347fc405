#include "runtime/guest/calls.h"

#include "runtime/guest/debugger.h"

static void show_new_code_to_debugger(void) {
  static atomic_flag busy = ATOMIC_FLAG_INIT;
  channel *c = the_channel();
  if (!c->debug_entries || atomic_flag_test_and_set(&busy)) return;
  for (debug_entry *entry = atomic_exchange(&c->debug_entries, NULL), *next; entry; entry = next) {
    next = entry->next;
    entry->next = debugger_state.first;
    if (entry->next) entry->next->previous = entry;
    debugger_state.first = debugger_state.relevant = entry;
    debugger_state.action = DEBUGGER_REGISTER;
    debugger_notify();
  }
  atomic_flag_clear(&busy);
}

static bool runs_out(_Atomic int32_t *left) { return *left > 0 && atomic_fetch_sub(left, 1) == 1; }

uintptr_t guest_resolve(uint32_t function) {
  function_slot *slot = &the_channel()->functions[function];
  if (runs_out(&slot->calls_left)) slot->code = 0;
  uint32_t code = 0;
  while (!(code = slot->code)) {
    channel_request(REQUEST_ENTRY, function);
    channel_await(&slot->code, 0);
  }
  show_new_code_to_debugger();
  return code;
}

// NOLINTNEXTLINE(readability-non-const-parameter): it is a loop_code
unsigned guest_count_trips(char *anchor, loop_slot *slot) {
  (void)anchor;
  uint32_t version = slot->version;
  if (runs_out(&slot->trips_left)) {
    channel_request(REQUEST_LOOP, (uint32_t)(uintptr_t)slot);
    channel_await(&slot->version, version);
    show_new_code_to_debugger();
  }
  return 0;
}
