#include "core/job.h"

void job_clear(job *j) {
  g_free(j->name);
  g_free(j->directory);
  g_strfreev(j->files);
  g_strfreev(j->includes);
  g_strfreev(j->defines);
  g_strfreev(j->libraries);
  g_strfreev(j->library_paths);
  g_strfreev(j->arguments);
  g_free(j->input);
  *j = (job){0};
}
