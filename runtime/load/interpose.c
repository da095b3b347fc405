#include "runtime/load/interpose.h"

#include "runtime/load/constants.h"
#include "runtime/load/exports.h"

#include <link.h>
#include <sys/mman.h>

typedef struct {
  const program *program;
  bool past_executable;
} search;

static uintptr_t overriding_address(const program *p, const char *name) {
  LLVMValueRef global = program_global_named(p, name);
  if (!global || !exports_include(global)) return 0;
  /* An inline function is the same everywhere, and the library's copy is compiled already. */
  if (LLVMIsAFunction(global) && LLVMGetLinkage(global) == LLVMLinkOnceODRLinkage) return 0;
  return constant_value(p, global);
}

/* The loader has turned the dynamic section's offsets into addresses. */
static void rebind(const program *p, uintptr_t base, const uintptr_t *dynamic, int table,
                   int size) {
  const Elf64_Sym *symbols = (const Elf64_Sym *)dynamic[DT_SYMTAB];
  const Elf64_Rela *relocations = (const Elf64_Rela *)dynamic[table];
  for (size_t i = 0; relocations && symbols && i < dynamic[size] / sizeof *relocations; i++) {
    const Elf64_Rela *r = &relocations[i];
    uint64_t type = ELF64_R_TYPE(r->r_info);
    if (type != R_X86_64_JUMP_SLOT && type != R_X86_64_GLOB_DAT && type != R_X86_64_64) continue;
    const char *name = (const char *)dynamic[DT_STRTAB] + symbols[ELF64_R_SYM(r->r_info)].st_name;
    uintptr_t *slot = (uintptr_t *)(base + r->r_offset), address = overriding_address(p, name);
    /* Data may have been assigned since it was relocated; only a placeholder surely was not. */
    if (!address || (type == R_X86_64_64 && *slot - (uintptr_t)r->r_addend != EXPORT_PLACEHOLDER))
      continue;
    address += (uintptr_t)r->r_addend;
    void *page = (void *)((uintptr_t)slot & ~(uintptr_t)(SPACE_PAGE - 1));
    if (*slot != address && mprotect(page, SPACE_PAGE, PROT_READ | PROT_WRITE) == 0)
      *slot = address;
  }
}

static int rebind_library(struct dl_phdr_info *library, size_t size, void *context) {
  (void)size;
  search *s = context;
  if (!s->past_executable) {
    s->past_executable = true;
    return 0;
  }
  uintptr_t dynamic[DT_NUM] = {0};
  for (unsigned i = 0; i < library->dlpi_phnum; i++) {
    if (library->dlpi_phdr[i].p_type != PT_DYNAMIC) continue;
    const Elf64_Dyn *entry =
        (const Elf64_Dyn *)(library->dlpi_addr + library->dlpi_phdr[i].p_vaddr);
    for (; entry->d_tag != DT_NULL; entry++)
      if (entry->d_tag > 0 && entry->d_tag < DT_NUM) dynamic[entry->d_tag] = entry->d_un.d_ptr;
  }
  rebind(s->program, library->dlpi_addr, dynamic, DT_RELA, DT_RELASZ);
  rebind(s->program, library->dlpi_addr, dynamic, DT_JMPREL, DT_PLTRELSZ);
  return 0;
}

void interpose_program(const void *loaded) {
  dl_iterate_phdr(rebind_library, &(search){loaded, false});
}
