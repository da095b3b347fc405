/* recipe.h: a set of edits, of which no two exclude each other. It is plain data, and the empty
 * one is -O3, as nearly as a list of passes can say it. */
#pragma once

#include "core/plan.h"
#include "tune/edit.h"

typedef struct {
  uint64_t words[MOST_EDITS / 64];
} recipe;

static inline bool recipe_has(const recipe *r, unsigned e) {
  return r->words[e / 64] >> e % 64 & 1;
}
static inline void recipe_remove(recipe *r, unsigned e) {
  r->words[e / 64] &= ~(UINT64_C(1) << e % 64);
}

/* Removes the edit that this one excludes. */
void recipe_add(recipe *r, unsigned e);

/* The first edit from that index on, or MOST_EDITS. */
unsigned recipe_next(const recipe *r, unsigned from);
#define FOR_EACH_EDIT(e, r) \
  for (unsigned e = recipe_next(r, 0); e < MOST_EDITS; e = recipe_next(r, e + 1))

unsigned recipe_size(const recipe *r);
bool recipe_equal(const recipe *a, const recipe *b);

/* Drops what the modifier drops, as far as edits can. */
recipe recipe_from_modifier(modifier m);

/* A plan that owns its texts. */
typedef plan owned_plan;
owned_plan recipe_plan_new(const recipe *r);
void owned_plan_clear(owned_plan *p);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(owned_plan, owned_plan_clear)

/* The edits' names with commas between. Free with g_free. */
char *recipe_text_new(const recipe *r);

/* False if it names an edit that the catalogue lacks. */
bool recipe_parse(const char *text, recipe *result);
