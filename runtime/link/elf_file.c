#include "runtime/link/elf_file.h"

#include "runtime/space.h"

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

static void frame_map_clear(void *map) { g_array_unref(((frame_map *)map)->offsets); }

GArray *elf_frame_maps_new(const elf_file *file) {
  GArray *maps = g_array_new(FALSE, FALSE, sizeof(frame_map));
  g_array_set_clear_func(maps, frame_map_clear);
  const map_header *header = elf_section(file, ".llvm_stackmaps");
  if (!header) return maps;
  size_t at = sizeof *header + (size_t)header->function_count * MAP_FUNCTION_BYTES +
              header->constant_count * sizeof(uint64_t);
  for (uint32_t r = 0; r < header->record_count; r++) {
    const map_record *record = (const void *)((const char *)header + at);
    const map_location *locals = (const void *)(record + 1);
    frame_map map = {(uint32_t)record->id, g_array_new(FALSE, FALSE, sizeof(int32_t))};
    bool relative = true;
    for (unsigned i = 0; i < record->location_count; i++) {
      int32_t offset = locals[i].offset - locals[0].offset;
      relative &=
          locals[i].kind == LOCATION_DIRECT && locals[i].base_register == locals[0].base_register;
      g_array_append_val(map.offsets, offset);
    }
    if (relative)
      g_array_append_val(maps, map);
    else
      frame_map_clear(&map);
    at = align_up(at + sizeof *record + record->location_count * sizeof *locals, sizeof(uint64_t));
    const uint16_t *live_outs = (const void *)((const char *)header + at);
    at = align_up(at + (1U + live_outs[1]) * sizeof(uint32_t), sizeof(uint64_t));
  }
  return maps;
}
