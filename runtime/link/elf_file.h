/* elf_file.h: a view of an object file that LLVM or lld made for us, which is why nothing is
 * checked. */
#pragma once

#include <elf.h>
#include <glib.h>

typedef struct {
  char *bytes;
  Elf64_Shdr *sections;
  Elf64_Sym *symbols;
  unsigned section_count, symbol_count;
  const char *section_names, *symbol_names;
} elf_file;

elf_file elf_view(const void *bytes);

/* The contents of the section with that name, or NULL. */
const void *elf_section(const elf_file *file, const char *name);

/* How much memory the sections that have this flag need, with room for alignment. */
size_t elf_size_of(const elf_file *file, uint64_t flag);

/* From the object's stack map: each local's offset from the first, as int32_t. NULL if unknown. */
GArray *elf_frame_map_new(const elf_file *file);
