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
#include <sys/resource.h>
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
  /* A debugger cannot force a breakpoint into shared memory. */
  // NOLINTNEXTLINE(clang-analyzer-security.MmapWriteExec)
  mprotect((void *)SPACE_CODE, SPACE_OWNERS - SPACE_CODE,
           PROT_READ | PROT_EXEC | (image->debugged ? PROT_WRITE : 0));
  tls_start(&image->tls);
  for (unsigned i = 0; i < image->ifuncs->len; i++) {
    const ifunc_binding *binding = &g_array_index(image->ifuncs, ifunc_binding, i);
    *binding->slot = ((uintptr_t (*)(void))binding->resolver)();
  }
  image->interpose(image->program);
}

void *guest_dlopen(const char *path, int flags) {
  void *library = dlopen(path, flags);
  if (library) guest.image->interpose(guest.image->program);
  return library;
}

/* The loader takes RTLD_NEXT only from a caller that it knows, so this is no tail call. */
__attribute__((disable_tail_calls)) void *guest_dlsym(void *library, const char *name) {
  return dlsym(library, name);
}

/* Baseline frames are several times the size of optimised ones. The kernel lets a stack keep what
 * it has grown to, so the guest gets more room, and still sees the limit that it inherited. */
static void deepen_stack(void) {
  enum { GROWTH = 4, DEEPEST = 64 << 20 }; /* the kernel leaves a gap of 128 MB */
  struct rlimit inherited;
  if (getrlimit(RLIMIT_STACK, &inherited) != 0 || inherited.rlim_cur >= DEEPEST) return;
  rlim_t depth = MIN(MIN(GROWTH * inherited.rlim_cur, DEEPEST), inherited.rlim_max);
  struct rlimit raised = {MIN(depth + inherited.rlim_cur, inherited.rlim_max), inherited.rlim_max};
  setrlimit(RLIMIT_STACK, &raised);
  /* The kernel does the touching, so that a refusal is no fault. */
  getrlimit(RLIMIT_STACK, (struct rlimit *)((uintptr_t)&inherited - depth));
  setrlimit(RLIMIT_STACK, &inherited);
}

/* Uses up the free chunks that loading left, so that the guest's heap is zero and in one piece, as
 * a new process's is. malloc keeps a list for each small size. */
static void retire_heap(void) {
  enum { LARGE = 1 << 16, SMALL = 1 << 10, SIZE_STEP = 16, HEADER = 8 };
  const uintptr_t fresh = (uintptr_t)sbrk(0);
  for (size_t size = LARGE; size; size = size > SMALL ? size / 8 : size - SIZE_STEP)
    for (volatile uintptr_t chunk = 1; chunk && chunk < fresh;)
      chunk = (uintptr_t)malloc(size + HEADER);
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
  deepen_stack();
  retire_heap();
  bind_symbols(image);
  fesetenv(FE_DFL_ENV);
  errno = 0;
  for (unsigned i = 0; i < image->constructors->len; i++)
    ((entry_point *)g_array_index(image->constructors, uintptr_t, i))(argc, argv, environ);
  exit(((entry_point *)image->main)(argc, argv, environ));
}
