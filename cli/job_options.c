#include "cli/job_options.h"

bool job_take_command_line(job *j, command_line *line, GError **error) {
  if (!line->operands[0]) return fail(error, "no program given: name a .c, .cpp, .ll or .bc file");
  j->files = g_steal_pointer(&line->operands);
  j->arguments = g_steal_pointer(&line->arguments);
  j->name = g_path_get_basename(j->files[0]);
  return true;
}
