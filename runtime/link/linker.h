/* linker.h: links object files into the shared space with ORC. A linked object is complete, and
 * visible to unwinders, before any stub leads to it. */
#pragma once

#include "runtime/channel.h"
#include "runtime/load/program.h"

typedef struct linker linker;

/* `loops` will hold each function's loop slots by the time its baseline code is linked. */
linker *linker_new(program *p, loop_slot *const *loops);

/* The four bytes that say where a direct call or jump to one of the program's functions goes. */
typedef struct {
  uint32_t address, callee;
} call_reference;

/* The object's ranges start with one for each version that it defines. Its calls are appended to
 * `calls`, unless that is NULL. */
const code_object *linker_link(linker *l, GBytes *object, unsigned level, int loop, GArray *calls,
                               GError **error);

/* Likewise, with all its memory from the given code and table arenas. */
const code_object *linker_link_into(linker *l, space *into, GBytes *object, unsigned level,
                                    int loop, GArray *calls, GError **error);

/* Links module-level assembly or the job's object files, before the guest starts. The data is the
 * guest's, and the symbols go into the program's table. */
bool linker_link_native(linker *l, GBytes *object, bool with_locals, GError **error);
