#include "runtime/link/linker.h"

#include "features/cfg.h"
#include "runtime/extract/names.h"
#include "runtime/link/elf_file.h"
#include "runtime/link/orc.h"
#include "runtime/load/constants.h"
#include "runtime/load/libraries.h"

#include <string.h>

struct linker {
  program *program;
  loop_slot *const *loops;
  orc *orc;            /* made on first use, which is normally in the compiler's process */
  GHashTable *defined; /* name -> address, of all that ORC has been told */
};

linker *linker_new(program *p, loop_slot *const *loops) {
  linker *l = g_new(linker, 1);
  *l = (linker){p, loops, NULL, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
  return l;
}

/* A plain name comes from assembly, or is a library's. A call that LLVM made up, to memcpy say,
 * must reach the library even if the program has a function of that name: it may be in that one. */
static uintptr_t address_of(const linker *l, const char *name) {
  const program *p = l->program;
  name_kind kind = NAME_SYMBOL;
  uint32_t ordinal = 0;
  if (name_parse(name, &kind, &ordinal) && ordinal < p->symbol_count) {
    if (kind == NAME_COUNTERS) return (uintptr_t)the_channel()->functions[ordinal].counters;
    return kind == NAME_LOOPS ? (uintptr_t)l->loops[ordinal] : p->symbols[ordinal].address;
  }
  uintptr_t address = (uintptr_t)g_hash_table_lookup(p->linker_symbols, name);
  if (address) return address;
  LLVMValueRef global = program_global_named(p, name);
  symbol *named = global ? program_symbol(p, global) : NULL;
  if (named) named->named_by_object = true;
  bool library_first =
      !global || ir_is_local(global) || (LLVMIsAFunction(global) && !LLVMIsDeclaration(global));
  if (library_first) address = libraries_find(name);
  return address || !global ? address : constant_value(p, global);
}

/* Fills in the address of each symbol that the object imports. */
static bool resolve_imports(linker *l, const elf_file *file, uintptr_t *addresses, GError **error) {
  g_autoptr(GArray) fresh = g_array_new(FALSE, FALSE, sizeof(orc_symbol));
  bool complete = true;
  for (unsigned i = 1; complete && i < file->symbol_count; i++) {
    const char *name = file->symbol_names + file->symbols[i].st_name;
    if (file->symbols[i].st_shndx != SHN_UNDEF || !*name ||
        strcmp(name, "_GLOBAL_OFFSET_TABLE_") == 0)
      continue;
    if ((addresses[i] = (uintptr_t)g_hash_table_lookup(l->defined, name))) continue;
    if (!(addresses[i] = address_of(l, name))) {
      complete = fail(error, "undefined symbol '%s'", name);
      continue;
    }
    g_hash_table_insert(l->defined, g_strdup(name), (void *)addresses[i]);
    g_array_append_val(fresh, ((orc_symbol){name, addresses[i]}));
  }
  return orc_define(l->orc, fresh, complete ? error : NULL) && complete;
}

typedef struct {
  unsigned section;
  uint64_t offset;
  uint32_t callee;
} pending_call;

/* ORC would send each call through a stub of its own, and silently cut an address that is too far.
 */
static bool prepare_relocations(const linker *l, const elf_file *file, const Elf64_Shdr *table,
                                const uintptr_t *addresses, GArray *calls, GError **error) {
  Elf64_Rela *relocations = (void *)(file->bytes + table->sh_offset);
  for (Elf64_Rela *r = relocations; r < relocations + table->sh_size / sizeof *r; r++) {
    uint64_t type = ELF64_R_TYPE(r->r_info), index = ELF64_R_SYM(r->r_info);
    const char *name = file->symbol_names + file->symbols[index].st_name;
    bool near = space_is_near(addresses[index]);
    if (!near && (type == R_X86_64_PC32 || type == R_X86_64_32 || type == R_X86_64_32S))
      return fail(
          error,
          "machine code reaches for '%s' with 32 bits; build it with -fPIC, or use @GOTPCREL",
          name);
    if (!near || type != R_X86_64_PLT32) continue;
    r->r_info = ELF64_R_INFO(index, R_X86_64_PC32);
    pending_call call = {table->sh_info, r->r_offset, 0};
    name_kind kind = NAME_SYMBOL;
    if (r->r_addend == -(int)sizeof(int32_t) && name_parse(name, &kind, &call.callee) &&
        call.callee < l->program->function_count &&
        (file->sections[call.section].sh_flags & SHF_EXECINSTR))
      g_array_append_val(calls, call);
  }
  return true;
}

static uintptr_t section_address(const linker *l, const elf_file *file, unsigned section) {
  if (section == SHN_UNDEF || section >= file->section_count) return 0;
  return orc_section(l->orc, file->section_names + file->sections[section].sh_name).start;
}

static bool load(linker *l, space *into, const elf_file *file, size_t size, bool guest_data,
                 GArray *calls, GError **error) {
  if (!l->orc && !(l->orc = orc_new(l->program->debug_info, error))) return false;
  g_autofree uintptr_t *addresses = g_new0(uintptr_t, file->symbol_count + 1);
  if (!resolve_imports(l, file, addresses, error)) return false;
  for (const Elf64_Shdr *s = file->sections; s < file->sections + file->section_count; s++)
    if (s->sh_type == SHT_RELA && !prepare_relocations(l, file, s, addresses, calls, error))
      return false;
  for (const Elf64_Sym *s = file->symbols; s < file->symbols + file->symbol_count; s++)
    if (ELF64_ST_BIND(s->st_info) == STB_GLOBAL && s->st_shndx != SHN_UNDEF)
      return orc_link(l->orc, into, file->bytes, size, file->symbol_names + s->st_name, guest_data,
                      error);
  return fail(error, "the compiled code defines nothing");
}

static void add_ranges(const linker *l, const elf_file *file, bool versions, code_range *range,
                       GArray *ranges) {
  for (const Elf64_Sym *s = file->symbols; s < file->symbols + file->symbol_count; s++) {
    uintptr_t section = section_address(l, file, s->st_shndx);
    if (ELF64_ST_TYPE(s->st_info) != STT_FUNC || !section) continue;
    name_kind kind = NAME_SYMBOL;
    uint32_t function = 0;
    if (name_parse(file->symbol_names + s->st_name, &kind, &function) != versions) continue;
    if (versions) range->function = function;
    range->is_entry = versions;
    range->start = (uint32_t)(section + s->st_value);
    range->size = (uint32_t)s->st_size;
    g_array_append_val(ranges, *range);
  }
}

/* Helpers such as imports that were not inlined count as part of the version before them. */
static const code_object *publish(linker *l, space *into, const elf_file *file, code_range range,
                                  GError **error) {
  g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof(code_range));
  add_ranges(l, file, true, &range, ranges);
  if (ranges->len) add_ranges(l, file, false, &range, ranges);
  size_t ranges_size = ranges->len * sizeof(code_range);
  code_object *linked = arena_allocate(&into->tables, sizeof *linked + ranges_size, sizeof(void *));
  if (!linked) {
    error_set(error, "no room for more code");
    return NULL;
  }
  orc_extent frames = orc_section(l->orc, ".eh_frame"), code = orc_code(l->orc);
  *linked = (code_object){(const uint8_t *)frames.start, frames.size, ranges->len,
                          (code_range *)(linked + 1)};
  if (ranges_size) memcpy(linked->ranges, ranges->data, ranges_size);
  space_set_owner(code.start, code.start + code.size, linked);
  return linked;
}

const code_object *linker_link(linker *l, GBytes *object, unsigned level, int loop, GArray *calls,
                               GError **error) {
  return linker_link_into(l, &l->program->space, object, level, loop, calls, error);
}

const code_object *linker_link_into(linker *l, space *into, GBytes *object, unsigned level,
                                    int loop, GArray *calls, GError **error) {
  size_t size = g_bytes_get_size(object);
  g_autofree char *bytes = g_memdup2(g_bytes_get_data(object, NULL), size);
  elf_file file = elf_view(bytes);
  g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(pending_call));
  if (!load(l, into, &file, size, false, pending, error)) return NULL;
  for (unsigned i = 0; calls && i < pending->len; i++) {
    const pending_call *call = &g_array_index(pending, pending_call, i);
    call_reference reference = {(uint32_t)(section_address(l, &file, call->section) + call->offset),
                                call->callee};
    g_array_append_val(calls, reference);
  }
  return publish(l, into, &file, (code_range){.loop = loop, .level = level}, error);
}

static void note_hooks(const linker *l, const elf_file *file) {
  for (unsigned i = 0; i < file->section_count; i++) {
    const Elf64_Shdr *s = &file->sections[i];
    if (s->sh_type < SHT_INIT_ARRAY || s->sh_type > SHT_PREINIT_ARRAY) continue;
    hook_section hooks = {g_intern_string(file->section_names + s->sh_name),
                          section_address(l, file, i), s->sh_size};
    if (hooks.address) g_array_append_val(l->program->native_hooks, hooks);
  }
}

bool linker_link_native(linker *l, GBytes *object, bool with_locals, GError **error) {
  size_t size = g_bytes_get_size(object);
  g_autofree char *bytes = g_memdup2(g_bytes_get_data(object, NULL), size);
  elf_file file = elf_view(bytes);
  for (const Elf64_Sym *s = file.symbols; s < file.symbols + file.symbol_count; s++) {
    const char *name = file.symbol_names + s->st_name;
    if (ELF64_ST_TYPE(s->st_info) == STT_TLS || s->st_shndx == SHN_COMMON)
      return fail(error,
                  "'%s' is thread-local or common in machine code; put that in a shared library",
                  name);
    if (s->st_shndx == SHN_UNDEF && !address_of(l, name)) libraries_load_for(name);
  }
  g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(pending_call));
  if (!load(l, &l->program->space, &file, size, true, pending, error)) return false;
  for (const Elf64_Sym *s = file.symbols; s < file.symbols + file.symbol_count; s++) {
    if (!with_locals && ELF64_ST_BIND(s->st_info) == STB_LOCAL) continue;
    uintptr_t section = section_address(l, &file, s->st_shndx);
    if (s->st_name && ELF64_ST_TYPE(s->st_info) != STT_FILE && (section || s->st_shndx == SHN_ABS))
      g_hash_table_insert(l->program->linker_symbols, g_strdup(file.symbol_names + s->st_name),
                          (void *)(section + s->st_value));
  }
  note_hooks(l, &file);
  return publish(l, &l->program->space, &file, (code_range){.loop = NO_LOOP}, error);
}
