#include "runtime/artifact.h"

#include "features/cfg.h"
#include "runtime/link/elf_file.h"

artifact *artifact_new(void) {
  artifact *a = g_rc_box_new0(artifact);
  a->loop = NO_LOOP;
  return a;
}

artifact *artifact_ref(artifact *a) { return g_rc_box_acquire(a); }

static void artifact_clear(void *pointer) {
  artifact *a = pointer;
  g_clear_pointer(&a->object, g_bytes_unref);
}

void artifact_unref(void *a) { g_rc_box_release_full(a, artifact_clear); }

size_t artifact_size(const artifact *a) {
  elf_file file = elf_view(g_bytes_get_data(a->object, NULL));
  return elf_size_of(&file, SHF_ALLOC);
}
