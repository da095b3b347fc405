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

uintptr_t guest_resolve(uint32_t function) {
  function_slot *slot = &the_channel()->functions[function];
  if (slot->calls_left > 0 && --slot->calls_left == 0) slot->code = 0;
  uint32_t code = 0;
  while (!(code = slot->code)) {
    channel_request(REQUEST_ENTRY, function);
    channel_await(&slot->code, 0);
  }
  show_new_code_to_debugger();
  return code;
}

unsigned guest_count_trips(char *anchor, loop_slot *slot) {
  (void)anchor;
  uint32_t version = slot->version;
  if (slot->trips_left > 0 && --slot->trips_left == 0) {
    channel_request(REQUEST_LOOP, (uint32_t)(uintptr_t)slot);
    channel_await(&slot->version, version);
    show_new_code_to_debugger();
  }
  return 0;
}
