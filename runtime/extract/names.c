#include "runtime/extract/names.h"

#include <glib.h>
#include <stdio.h>
#include <stdlib.h>

unit_name name_of(name_kind kind, uint32_t ordinal) {
  unit_name name;
  snprintf(name.text, sizeof name.text, "jt.%c%u", kind, ordinal);
  return name;
}

bool name_parse(const char *text, name_kind *kind, uint32_t *ordinal) {
  if (!g_str_has_prefix(text, "jt.") || !text[3] || !g_ascii_isdigit(text[4])) return false;
  char *end = NULL;
  *kind = (name_kind)text[3];
  *ordinal = (uint32_t)strtoul(text + 4, &end, 10);
  return !*end;
}
