#include "runtime/guest/start.h"

#include "runtime/guest/support.h"
#include "runtime/guest/tls.h"
#include "runtime/space.h"

#include <dlfcn.h>
#include <errno.h>
#include <fenv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Exit handlers take no context. */
static struct {
  const guest_image *image;
  void (*finish)(void);
} guest;

_Noreturn void guest_exit_now(int status) {
  guest.finish();
  _exit(status);
}

/* Streams made by fopencookie run the guest's code when flushed. */
static void flush_and_finish(void) {
  fcloseall();
  guest.finish();
}

/* A handler registered from here runs after the destructors of all shared libraries. */
__attribute__((destructor)) static void finish_last(void) {
  if (guest.finish) guest_atexit(flush_and_finish);
}

static void run_destructors(void) {
  const GArray *list = guest.image->destructors;
  for (unsigned i = list->len; i-- > 0;) ((void (*)(void))g_array_index(list, uintptr_t, i))();
}

static void bind_symbols(const guest_image *image) {
  mprotect((void *)SPACE_CODE, SPACE_OWNERS - SPACE_CODE, PROT_READ | PROT_EXEC);
  tls_start(&image->tls);
  for (unsigned i = 0; i < image->ifuncs->len; i++) {
    const ifunc_binding *binding = &g_array_index(image->ifuncs, ifunc_binding, i);
    *binding->slot = ((uintptr_t (*)(void))binding->resolver)();
  }
  for (unsigned i = 0; i < image->interpositions->len; i++) {
    const interposition *use = &g_array_index(image->interpositions, interposition, i);
    void *page = (void *)((uintptr_t)use->slot & ~(uintptr_t)(SPACE_PAGE - 1));
    if (mprotect(page, SPACE_PAGE, PROT_READ | PROT_WRITE) == 0) *use->slot = use->address;
  }
}

_Noreturn void guest_start(const guest_image *image, const char *name, char **arguments,
                           void (*finish)(void)) {
  typedef int entry_point(int argc, char **argv, char **environment);
  g_autoptr(GStrvBuilder) words = g_strv_builder_new();
  g_strv_builder_add(words, name);
  if (arguments) g_strv_builder_addv(words, (const char **)arguments);
  char **argv = g_strv_builder_end(words);
  int argc = (int)g_strv_length(argv);
  guest.image = image;
  guest.finish = finish;
  program_invocation_name = argv[0];
  program_invocation_short_name = basename(argv[0]);
  dlerror();
  guest_atexit(run_destructors);
  at_quick_exit(finish);
  bind_symbols(image);
  fesetenv(FE_DFL_ENV);
  errno = 0;
  for (unsigned i = 0; i < image->constructors->len; i++)
    ((entry_point *)g_array_index(image->constructors, uintptr_t, i))(argc, argv, environ);
  exit(((entry_point *)image->main)(argc, argv, environ));
}
