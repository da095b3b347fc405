/* frame.h: once a copy's frame is prepared, no value enters or leaves any region except through a
 * local. The locals are those of crossings.h. */
#pragma once

#include "runtime/extract/copy.h"

typedef struct {
  GPtrArray
      *locals; /* the static allocas, at the top of the entry block; the first is the anchor */
  LLVMValueRef result;  /* the local for a value that a region returns, or NULL */
  GHashTable *ordinals; /* the copy's blocks -> their ordinals */
} frame;

/* False if some value cannot pass through memory; the copy then still means the same. */
bool frame_prepare(copy *c, frame *f);
void frame_clear(frame *f);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(frame, frame_clear)

/* The ordinal of the block that holds an instruction. */
unsigned frame_block_of(const frame *f, LLVMValueRef instruction);
