#include "runtime/guest/frames.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <string.h>

/* How LLVM starts an entry in the small code model; `common` is 0 in the entries that are no FDE.
 */
typedef struct {
  uint32_t length, common;
  int32_t relative_start;
  uint32_t size;
} entry_head;

const uint8_t *frames_find(uintptr_t address, uintptr_t *start) {
  const code_object *owner = space_owner(address);
  for (size_t at = 0; owner && at + sizeof(entry_head) <= owner->eh_frame_size;) {
    const uint8_t *entry = owner->eh_frame + at;
    entry_head head;
    memcpy(&head, entry, sizeof head);
    *start = (uintptr_t)(entry + offsetof(entry_head, relative_start) + head.relative_start);
    if (head.length && head.common && address - *start < head.size) return entry;
    at += sizeof head.length + head.length;
  }
  return NULL;
}

typedef struct {
  uintptr_t text, data, function;
} unwind_bases;
typedef const void *entry_finder(uintptr_t address, unwind_bases *bases);

// NOLINTBEGIN(misc-use-internal-linkage): the linker finds these by their labels
const void *find_entry(uintptr_t address, unwind_bases *bases) __asm__("_Unwind_Find_FDE");
void skip_registration(const void *frames) __asm__("__wrap___register_frame");
void skip_deregistration(const void *frames) __asm__("__wrap___deregister_frame");
// NOLINTEND(misc-use-internal-linkage)

const void *find_entry(uintptr_t address, unwind_bases *bases) {
  static _Atomic uintptr_t libgcc_finder;
  if (address >= SPACE_CODE && address < SPACE_OWNERS) {
    *bases = (unwind_bases){0};
    return frames_find(address, &bases->function);
  }
  if (!libgcc_finder) libgcc_finder = (uintptr_t)dlsym(RTLD_NEXT, "_Unwind_Find_FDE");
  return ((entry_finder *)libgcc_finder)(address, bases);
}

/* ORC would register each object with libgcc, in the compiler's process, to no purpose. */
void skip_registration(const void *frames) { (void)frames; }
void skip_deregistration(const void *frames) { (void)frames; }
