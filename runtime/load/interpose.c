#include "runtime/load/interpose.h"

#include "features/ir.h"
#include "runtime/load/constants.h"

#include <link.h>
#include <string.h>

typedef struct {
  const program *program;
  GArray *found;
  bool past_executable;
} search;

static uintptr_t exported_address(const program *p, const char *name) {
  LLVMValueRef global = program_global_named(p, name);
  if (!global || ir_is_local(global) || LLVMGetVisibility(global) == LLVMHiddenVisibility) return 0;
  /* An inline function is the same everywhere, and the library's copy is compiled already. */
  if (LLVMIsAFunction(global) && LLVMGetLinkage(global) == LLVMLinkOnceODRLinkage) return 0;
  const symbol *s = program_symbol(p, global);
  bool ours =
      !s || s->kind == SYMBOL_FUNCTION || s->kind == SYMBOL_IFUNC || s->kind == SYMBOL_VARIABLE;
  return ours ? constant_value(p, global) : 0;
}

/* The loader has turned the dynamic section's offsets into addresses. */
static void search_table(search *s, uintptr_t base, const uintptr_t *dynamic, int table, int size) {
  const Elf64_Sym *symbols = (const Elf64_Sym *)dynamic[DT_SYMTAB];
  const Elf64_Rela *relocations = (const Elf64_Rela *)dynamic[table];
  for (size_t i = 0; relocations && symbols && i < dynamic[size] / sizeof *relocations; i++) {
    const Elf64_Rela *r = &relocations[i];
    uint64_t type = ELF64_R_TYPE(r->r_info);
    if (type != R_X86_64_JUMP_SLOT && type != R_X86_64_GLOB_DAT) continue;
    const char *name = (const char *)dynamic[DT_STRTAB] + symbols[ELF64_R_SYM(r->r_info)].st_name;
    interposition use = {(uintptr_t *)(base + r->r_offset), exported_address(s->program, name)};
    if (use.address) g_array_append_val(s->found, use);
  }
}

static int search_library(struct dl_phdr_info *library, size_t size, void *context) {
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
  search_table(s, library->dlpi_addr, dynamic, DT_RELA, DT_RELASZ);
  search_table(s, library->dlpi_addr, dynamic, DT_JMPREL, DT_PLTRELSZ);
  return 0;
}

GArray *interpositions_new(const program *p) {
  search s = {p, g_array_new(FALSE, FALSE, sizeof(interposition)), false};
  dl_iterate_phdr(search_library, &s);
  return s.found;
}
