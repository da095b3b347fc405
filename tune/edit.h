/* edit.h: the catalogue of single changes to -O3 that a search combines. Edits commute, so any set
 * of them is a plan. None lets LLVM reorder or contract floating-point arithmetic. */
#pragma once

#include "core/step.h"

enum { MOST_EDITS = 1024 };

typedef enum {
  EDIT_DROP,           /* `step` is left out */
  EDIT_ADD,            /* `text` runs after `anchor` */
  EDIT_MOVE,           /* both */
  EDIT_REWRITE,        /* `text` replaces `dial` in the pass string */
  EDIT_PASS_OPTION,    /* `text` is for opt */
  EDIT_BACKEND_OPTION, /* `text` is for llc */
} edit_kind;

typedef struct {
  const char *name; /* for people, and in stored searches */
  edit_kind kind;
  const char *dial; /* interned; edits with the same one exclude each other. May be NULL */
  const char *text;
  step step, anchor;
  double weight; /* how often it is tried, relative to the others */
} edit;

unsigned edit_count(void);
const edit *edit_at(unsigned index);

/* These give -1 where there is none. */
int edit_named(const char *name);
int edit_dropping(step s);

/* Whether the pass string alone carries it. */
bool edit_is_in_passes(const edit *e);
