/* crossings.h: the locals of a baseline frame, as a loop's code numbers them. Beside the function's
 * own there is one for each value that enters or leaves a region, which it does through memory. */
#pragma once

#include "runtime/extract/shape.h"

typedef enum {
  CROSSING_ANCHOR, /* the first: where offsets count from */
  CROSSING_ALLOCA,
  CROSSING_RESULT, /* for a value that a region returns */
  CROSSING_PHI,    /* predecessors store to it, and the phi's block starts by loading it */
  CROSSING_VALUE,  /* stored when it is made */
} crossing_kind;

typedef struct {
  crossing_kind kind;
  LLVMValueRef value; /* in the program's function */
  unsigned block;
} crossing;

/* In the order of the kinds. */
GArray *crossings_new(const shape *s, LLVMValueRef function);

/* Whether every region holds both blocks or neither. */
bool crossings_together(const shape *s, unsigned a, unsigned b);
