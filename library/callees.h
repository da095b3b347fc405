/* callees.h: which calls a function inlines, chosen by size alone, since a host brings no profile.
 * Every chosen call may be inlined, and the chosen calls form no cycle. Choosing changes no IR. */
#pragma once

#include <glib.h>
#include <llvm-c/Core.h>
#include <stdbool.h>

typedef struct {
  GPtrArray *functions;
  GHashTable *calls; /* the set of calls to inline, in the root and in those functions */
} callees;

/* Without `optional`, only the callees that are marked alwaysinline. */
callees callees_choose(LLVMValueRef root, bool optional);
void callees_clear(callees *chosen);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(callees, callees_clear)
