/* copy.h: a function's copy in a unit, block for block, so the function's shape describes it. */
#pragma once

#include "runtime/extract/shape.h"
#include "runtime/extract/unit.h"

typedef struct {
  LLVMValueRef call; /* in the copy */
  unsigned block;
  symbol *callee;         /* NULL for an indirect call */
  unsigned indirect_site; /* counts the indirect calls before it */
} call_site;

typedef struct {
  unit *unit;
  symbol *source;
  const shape *shape;
  LLVMValueRef function;
  LLVMBasicBlockRef *blocks;
  GHashTable *values; /* the source's arguments and instructions -> the copy's */
  GArray *calls;      /* of call_site: the indirect ones, and those of the program's functions */
} copy;

copy *copy_new(unit *u, symbol *function, const char *name);

/* Leaves the function in the unit. */
void copy_free(copy *c);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(copy, copy_free)

/* A copy's computed gotos still take label numbers. Once its blocks are final, this makes them look
 * the numbers up in tables of its own blocks. */
void copy_resolve_labels(unit *u, LLVMValueRef function);
