/* names.h: in a unit, the program's symbols go by their ordinals. So an object file holds no
 * address and can be cached, static names cannot clash, and LLVM never takes a function of the
 * program for the library's of the same name. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum {
  NAME_SYMBOL = 's',   /* a variable, or a function's stub */
  NAME_CODE = 'f',     /* a version of a function or of one of its loops */
  NAME_COUNTERS = 'c', /* a function's counters */
  NAME_LOOPS = 'l',    /* a function's loop slots */
} name_kind;

typedef struct {
  char text[sizeof "jt.s4294967295"];
} unit_name;

unit_name name_of(name_kind kind, uint32_t ordinal);
bool name_parse(const char *text, name_kind *kind, uint32_t *ordinal);
