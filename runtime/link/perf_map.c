#include "runtime/link/perf_map.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

void perf_map_add(pid_t guest, const program *p, const code_object *linked, bool first) {
  g_autofree char *path = g_strdup_printf("/tmp/perf-%d.map", guest); /* perf looks nowhere else */
  int flags = O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC | (first ? O_TRUNC : O_APPEND);
  int file = open(path, flags, S_IRUSR | S_IWUSR);
  if (file < 0) return;
  for (const code_range *r = linked->ranges; r < linked->ranges + linked->range_count; r++) {
    g_autofree char *name =
        g_strdelimit(g_strdup(program_link_name(p->symbols[r->function].value)), "\n", ' ');
    dprintf(file, "%x %x %s%s\n", r->start, r->size, name, r->level ? "" : " [baseline]");
  }
  close(file);
}
