#include "cli/output_check.h"

#include <sys/stat.h>

bool output_check(const char *output, char **inputs, const char *inputs_noun,
                  const char *output_noun, GError **error) {
  struct stat target, source;
  for (bool exists = stat(output, &target) == 0; exists && *inputs; inputs++)
    if (stat(*inputs, &source) == 0 && source.st_dev == target.st_dev &&
        source.st_ino == target.st_ino)
      return fail(error, "%s is one of the %s; give the %s another name", output, inputs_noun,
                  output_noun);
  return true;
}
