#include "runtime/load/exports.h"

#include "features/ir.h"
#include "runtime/load/constants.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { SEGMENTS = 3, DYNAMIC_ENTRIES = 6 };

/* The library is this, then its symbols, their hash table and their names. */
typedef struct {
  Elf64_Ehdr file;
  Elf64_Phdr segments[SEGMENTS];
  Elf64_Dyn dynamic[DYNAMIC_ENTRIES];
  Elf64_Sym symbols[];
} library_head;

struct exports {
  GPtrArray *globals; /* by symbol; the first is null */
  library_head *loaded;
};

bool exports_include(LLVMValueRef global) {
  return !LLVMIsDeclaration(global) && !ir_is_local(global) &&
         LLVMGetLinkage(global) != LLVMAvailableExternallyLinkage &&
         LLVMGetVisibility(global) != LLVMHiddenVisibility && !LLVMIsThreadLocal(global) &&
         !g_str_has_prefix(ir_name(global), "llvm.");
}

static GPtrArray *globals_new(LLVMModuleRef module) {
  const struct {
    LLVMValueRef first, (*next)(LLVMValueRef);
  } lists[] = {{LLVMGetFirstFunction(module), LLVMGetNextFunction},
               {LLVMGetFirstGlobal(module), LLVMGetNextGlobal},
               {LLVMGetFirstGlobalAlias(module), LLVMGetNextGlobalAlias},
               {LLVMGetFirstGlobalIFunc(module), LLVMGetNextGlobalIFunc}};
  GPtrArray *globals = g_ptr_array_new();
  g_ptr_array_add(globals, NULL);
  for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
    for (LLVMValueRef global = lists[i].first; global; global = lists[i].next(global))
      if (exports_include(global)) g_ptr_array_add(globals, global);
  return globals;
}

/* The System V ABI's. */
static uint32_t name_hash(const char *name) {
  uint32_t hash = 0;
  for (; *name; name++) {
    hash = (hash << 4) + (uint8_t)*name;
    hash = (hash ^ (hash >> 24 & 0xf0)) & 0x0fffffff;
  }
  return hash;
}

static library_head head_of(size_t hash_at, size_t names_at, size_t size) {
  const size_t dynamic_at = offsetof(library_head, dynamic);
  return (library_head){
      {.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
       .e_type = ET_DYN,
       .e_machine = EM_X86_64,
       .e_version = EV_CURRENT,
       .e_phoff = offsetof(library_head, segments),
       .e_ehsize = sizeof(Elf64_Ehdr),
       .e_phentsize = sizeof(Elf64_Phdr),
       .e_phnum = SEGMENTS},
      {{PT_LOAD, PF_R | PF_W, .p_filesz = size, .p_memsz = size, .p_align = SPACE_PAGE},
       {PT_DYNAMIC, PF_R | PF_W, .p_offset = dynamic_at, .p_vaddr = dynamic_at,
        .p_filesz = sizeof(Elf64_Dyn[DYNAMIC_ENTRIES]),
        .p_memsz = sizeof(Elf64_Dyn[DYNAMIC_ENTRIES])},
       {.p_type = PT_GNU_STACK, .p_flags = PF_R | PF_W}},
      {{DT_SYMTAB, {sizeof(library_head)}},
       {DT_SYMENT, {sizeof(Elf64_Sym)}},
       {DT_HASH, {hash_at}},
       {DT_STRTAB, {names_at}},
       {DT_STRSZ, {size - names_at}}}};
}

static GString *library_new(const GPtrArray *globals) {
  const uint32_t count = globals->len;
  const size_t hash_at = sizeof(library_head) + count * sizeof(Elf64_Sym);
  const size_t names_at = hash_at + (2 + 2 * (size_t)count) * sizeof(uint32_t);
  GString *bytes = g_string_set_size(g_string_new(NULL), names_at + 1);
  memset(bytes->str, 0, bytes->len);
  for (uint32_t i = 1; i < count; i++) {
    const char *name = program_link_name(globals->pdata[i]);
    ((library_head *)(void *)bytes->str)->symbols[i] =
        (Elf64_Sym){(uint32_t)(bytes->len - names_at), ELF64_ST_INFO(STB_GLOBAL, STT_NOTYPE),
                    .st_shndx = SHN_ABS, .st_value = EXPORT_PLACEHOLDER};
    uint32_t *buckets = (uint32_t *)(void *)(bytes->str + hash_at) + 2, *chains = buckets + count;
    chains[i] = buckets[name_hash(name) % count];
    buckets[name_hash(name) % count] = i;
    g_string_append_len(bytes, name, (gssize)strlen(name) + 1);
  }
  memcpy(bytes->str + hash_at, (uint32_t[]){count, count}, sizeof(uint32_t[2]));
  *(library_head *)(void *)bytes->str = head_of(hash_at, names_at, bytes->len);
  return bytes;
}

bool exports_open(program *p, GError **error) {
  if (p->exports) return true;
  g_autoptr(GPtrArray) globals = globals_new(p->module);
  g_autoptr(GString) bytes = library_new(globals);
  int file = memfd_create("exports", MFD_CLOEXEC);
  /* The loader knows a library by its path, so this is spelt as no guest would. */
  g_autofree char *path = g_strdup_printf("/proc/%d/./fd/%d", getpid(), file);
  bool written = write(file, bytes->str, bytes->len) == (ssize_t)bytes->len;
  void *library = written ? dlopen(path, RTLD_NOW | RTLD_GLOBAL) : NULL;
  struct link_map *map = NULL;
  if (!library || dlinfo(library, RTLD_DI_LINKMAP, (void *)&map) != 0)
    error_set(error, "cannot export its symbols: %s", written ? dlerror() : g_strerror(errno));
  close(file);
  if (!map) return false;
  p->exports = g_new(struct exports, 1);
  *p->exports = (struct exports){g_steal_pointer(&globals), (library_head *)map->l_addr};
  return true;
}

bool exports_complete(program *p, GError **error) {
  bool asks = program_global_named(p, "dlopen") || program_global_named(p, "dlsym");
  if (asks && !exports_open(p, error)) return false;
  for (unsigned i = 1; p->exports && i < p->exports->globals->len; i++)
    p->exports->loaded->symbols[i].st_value = constant_value(p, p->exports->globals->pdata[i]);
  return true;
}
