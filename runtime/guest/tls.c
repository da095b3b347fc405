#include "runtime/guest/tls.h"

#include "runtime/channel.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

static const tls_layout *layout;
static pthread_key_t release_key;
static _Thread_local struct {
  uint8_t *_Atomic block;
  void *mapping;
  size_t mapping_size;
  unsigned destructor_rounds;
} self __attribute__((tls_model("initial-exec")));

/* The guest's own key destructors may use the block, so it goes in libc's last round. By then
 * ThreadSanitizer has forgotten the thread, and must not see it. */
__attribute__((disable_sanitizer_instrumentation)) static void release(void *value) {
  if (++self.destructor_rounds < PTHREAD_DESTRUCTOR_ITERATIONS) {
    pthread_setspecific(release_key, value);
    return;
  }
  self.block = NULL;
  syscall(SYS_munmap, self.mapping, self.mapping_size);
}

void tls_start(const tls_layout *program_layout) {
  layout = program_layout;
  if (layout->size > TLS_HEADER_SIZE) pthread_key_create(&release_key, release);
}

__attribute__((noinline)) static uint8_t *create_block(void) {
  int saved_errno = errno;
  size_t size = layout->size + layout->alignment;
  void *mapping = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) channel_exit_with("no memory for a thread's local variables");
  uint8_t *block = (uint8_t *)align_up((uintptr_t)mapping, layout->alignment), *none = NULL;
  memcpy(block, layout->initial, layout->initial_size);
  for (unsigned i = 0; i < layout->imports->len; i++) {
    const tls_import *import = &g_array_index(layout->imports, tls_import, i);
    *(void **)(block + import->offset) = dlsym(RTLD_DEFAULT, import->name);
  }
  if (atomic_compare_exchange_strong(&self.block, &none, block)) {
    self.mapping = mapping;
    self.mapping_size = size;
    pthread_setspecific(release_key, mapping);
  } else {
    munmap(mapping, size); /* a signal handler got there first */
  }
  errno = saved_errno;
  return self.block;
}

uint8_t *tls_block(void) {
  uint8_t *block = self.block;
  return block ? block : create_block();
}
