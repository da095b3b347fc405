#include "runtime/link/elf_file.h"

#include <string.h>

elf_file elf_view(const void *bytes) {
  const Elf64_Ehdr *header = bytes;
  elf_file file = {.bytes = (char *)bytes, .section_count = header->e_shnum};
  file.sections = (void *)(file.bytes + header->e_shoff);
  file.section_names = file.bytes + file.sections[header->e_shstrndx].sh_offset;
  for (const Elf64_Shdr *s = file.sections; s < file.sections + file.section_count; s++) {
    if (s->sh_type != SHT_SYMTAB) continue;
    file.symbols = (void *)(file.bytes + s->sh_offset);
    file.symbol_count = (unsigned)(s->sh_size / sizeof(Elf64_Sym));
    file.symbol_names = file.bytes + file.sections[s->sh_link].sh_offset;
  }
  return file;
}

const void *elf_section(const elf_file *file, const char *name) {
  for (const Elf64_Shdr *s = file->sections; s < file->sections + file->section_count; s++)
    if (strcmp(file->section_names + s->sh_name, name) == 0) return file->bytes + s->sh_offset;
  return NULL;
}

size_t elf_size_of(const elf_file *file, uint64_t flag) {
  size_t size = 0;
  for (const Elf64_Shdr *s = file->sections; s < file->sections + file->section_count; s++)
    if (s->sh_flags & flag) size += s->sh_size + s->sh_addralign;
  return size;
}

/* Version 3 of LLVM's stack map format. */
typedef struct {
  uint32_t version, function_count, constant_count, record_count;
} map_header;
typedef struct {
  uint64_t id;
  uint32_t code_offset;
  uint16_t flags, location_count;
} map_record;
typedef struct {
  uint16_t kind, size, base_register, reserved;
  int32_t offset;
} map_location;
enum { MAP_FUNCTION_BYTES = 24, LOCATION_DIRECT = 2 };

GArray *elf_frame_map_new(const elf_file *file) {
  const map_header *header = elf_section(file, ".llvm_stackmaps");
  if (!header || header->record_count != 1) return NULL;
  const map_record *record = (const void *)((const char *)(header + 1) +
                                            (size_t)header->function_count * MAP_FUNCTION_BYTES +
                                            header->constant_count * sizeof(uint64_t));
  const map_location *locals = (const void *)(record + 1);
  g_autoptr(GArray) offsets = g_array_new(FALSE, FALSE, sizeof(int32_t));
  for (unsigned i = 0; i < record->location_count; i++) {
    if (locals[i].kind != LOCATION_DIRECT || locals[i].base_register != locals[0].base_register)
      return NULL;
    int32_t offset = locals[i].offset - locals[0].offset;
    g_array_append_val(offsets, offset);
  }
  return g_steal_pointer(&offsets);
}
