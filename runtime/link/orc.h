/* orc.h: an ORC session whose memory is the shared space. It forgets each object once that is
 * linked, so versions of a function share one name and its tables do not grow. */
#pragma once

#include "runtime/space.h"

typedef struct orc orc;

/* With `debugger`, each object is also queued in the channel for gdb. */
orc *orc_new(bool debugger, GError **error);

typedef struct {
  const char *name;
  uintptr_t address;
} orc_symbol;

bool orc_define(orc *o, const GArray *symbols, GError **error);

/* `export` is any global symbol that the object defines. Writable sections go to the guest's own
 * data if `guest_data`, and otherwise to the shared tables. */
bool orc_link(orc *o, space *into, const char *object, size_t size, const char *export,
              bool guest_data, GError **error);

typedef struct {
  uintptr_t start;
  size_t size;
} orc_extent;

/* Where the last object's section of that name went, and all of its code; zero if nowhere. */
orc_extent orc_section(const orc *o, const char *name);
orc_extent orc_code(const orc *o);
