#include "runtime/guest/support.h"

#include "runtime/guest/start.h"
#include "runtime/guest/tls.h"

#include <stdlib.h>
#include <string.h>

/* Only their addresses are taken here, so they are declared as bytes, under other names. */
// clang-format off
#define STATIC_SYMBOLS(X) \
  X(at_quick_exit) X(pthread_atfork) X(__stack_chk_fail_local) X(__dso_handle) \
  X(__cpu_model) X(__cpu_features2) X(__cpu_indicator_init) \
  X(__truncsfbf2) X(__truncdfbf2) X(__trunctfbf2) X(__extendbfsf2) \
  X(__muloti4) X(__mulodi4) \
  X(__atomic_load) X(__atomic_store) X(__atomic_exchange) X(__atomic_compare_exchange) \
  X(__atomic_is_lock_free) X(__atomic_feraiseexcept) \
  X(__atomic_load_16) X(__atomic_store_16) X(__atomic_exchange_16) \
  X(__atomic_compare_exchange_16) X(__atomic_fetch_add_16) X(__atomic_fetch_sub_16) \
  X(__atomic_fetch_and_16) X(__atomic_fetch_or_16) X(__atomic_fetch_xor_16) \
  X(__atomic_fetch_nand_16)
// clang-format on

#define AS_DECLARATION(name) extern const char static_##name[] __asm__(#name);
STATIC_SYMBOLS(AS_DECLARATION)

int register_exit_handler(void (*handler)(void *), void *argument,
                          void *library) __asm__("__real___cxa_atexit");
// NOLINTNEXTLINE(misc-use-internal-linkage): the linker finds it by its label
int skip_exit_handler(void (*handler)(void *), void *argument,
                      void *library) __asm__("__wrap___cxa_atexit");

int skip_exit_handler(void (*handler)(void *), void *argument, void *library) {
  (void)handler, (void)argument, (void)library;
  return 0;
}

static void call_handler(void *handler) { ((void (*)(void))(uintptr_t)handler)(); }

int guest_atexit(void (*handler)(void)) {
  return register_exit_handler(call_handler, (void *)(uintptr_t)handler,
                               (void *)static___dso_handle);
}

uintptr_t guest_support_find(const char *name) {
#define AS_ROW(symbol) {#symbol, (uintptr_t)static_##symbol},
  static const struct {
    const char *name;
    uintptr_t address;
  } symbols[] = {{"atexit", (uintptr_t)guest_atexit},
                 {"_exit", (uintptr_t)guest_exit_now},
                 {"_Exit", (uintptr_t)guest_exit_now},
                 {"dlopen", (uintptr_t)guest_dlopen},
                 {"dlsym", (uintptr_t)guest_dlsym},
                 {TLS_BLOCK_FUNCTION, (uintptr_t)tls_block},
                 STATIC_SYMBOLS(AS_ROW)};
  for (size_t i = 0; i < G_N_ELEMENTS(symbols); i++)
    if (strcmp(name, symbols[i].name) == 0) return symbols[i].address;
  return 0;
}
