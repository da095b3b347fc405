#include "runtime/watch/guest_memory.h"

#include <fcntl.h>
#include <sys/uio.h>
#include <unistd.h>

enum { PAGES_AT_ONCE = 64 };

bool guest_read(pid_t thread, uintptr_t address, void *to, size_t size) {
  return process_vm_readv(thread, &(struct iovec){to, size}, 1,
                          &(struct iovec){(void *)address, size}, 1, 0) == (ssize_t)size;
}

GArray *guest_mappings_new(pid_t thread) {
  g_autofree char *path = g_strdup_printf("/proc/%d/maps", thread);
  g_autofree char *text = NULL;
  g_file_get_contents(path, &text, NULL, NULL);
  g_auto(GStrv) lines = g_strsplit(text ? text : "", "\n", 0);
  GArray *mappings = g_array_new(FALSE, FALSE, sizeof(arena));
  for (char **line = lines; *line && **line; line++) {
    char *cursor = NULL;
    arena mapping = {g_ascii_strtoull(*line, &cursor, 16), 0};
    mapping.end = g_ascii_strtoull(cursor + 1, &cursor, 16);
    if (g_str_has_prefix(cursor, " rw") &&
        (mapping.next < SPACE_CODE || mapping.next >= SPACE_DATA))
      g_array_append_val(mappings, mapping);
  }
  return mappings;
}

const arena *guest_mapping_at(const GArray *mappings, uintptr_t address) {
  for (unsigned i = 0; i < mappings->len; i++) {
    const arena *mapping = &g_array_index(mappings, arena, i);
    if (address >= mapping->next && address < mapping->end) return mapping;
  }
  return NULL;
}

static bool read_pages(pid_t thread, int page_map, arena range, page_sink *sink, void *context) {
  static const uint64_t IN_MEMORY_OR_SWAP = UINT64_C(3) << 62;
  uint64_t entries[PAGES_AT_ONCE], bytes[PAGES_AT_ONCE * SPACE_PAGE / sizeof(uint64_t)];
  size_t count = (range.end - range.next) / SPACE_PAGE, size = count * sizeof *entries;
  if (pread(page_map, entries, size, (off_t)(range.next / SPACE_PAGE * sizeof *entries)) !=
      (ssize_t)size)
    return false;
  for (size_t first = 0, end = 0; first < count; first = ++end) {
    while (end < count && (entries[end] & IN_MEMORY_OR_SWAP)) end++;
    if (end == first) continue;
    size = (end - first) * SPACE_PAGE;
    if (!guest_read(thread, range.next + first * SPACE_PAGE, bytes, size)) return false;
    sink(context, bytes, size);
  }
  return true;
}

bool guest_read_all(pid_t thread, page_sink *sink, void *context) {
  const size_t step = (size_t)PAGES_AT_ONCE * SPACE_PAGE;
  g_autofree char *path = g_strdup_printf("/proc/%d/pagemap", thread);
  g_autoptr(GArray) mappings = guest_mappings_new(thread);
  int page_map = open(path, O_RDONLY | O_CLOEXEC);
  if (page_map < 0) return false;
  bool whole = mappings->len;
  for (unsigned i = 0; i < mappings->len; i++)
    for (arena rest = g_array_index(mappings, arena, i); whole && rest.next < rest.end;
         rest.next += step)
      whole = read_pages(thread, page_map, (arena){rest.next, MIN(rest.next + step, rest.end)},
                         sink, context);
  close(page_map);
  return whole;
}
