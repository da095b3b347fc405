/* plan.h: a plan is everything that decides how a unit of IR becomes code: the passes and the
 * back end's settings. It is a small value, copied freely. */
#pragma once

#include "core/error.h"
#include "core/step.h"

typedef struct {
  const char *passes;     /* borrowed; NULL where the modifier gives the passes */
  modifier modifier;      /* with `passes`, only the inlining and back-end bits count */
  unsigned codegen_level; /* LLVM's 0 to 3 */
  /* Further LLVM options, as `opt` and `llc` take them, with spaces between; borrowed, or NULL. */
  const char *pass_options, *backend_options;
} plan;

plan plan_from_modifier(modifier m);

/* Reads O0 to O3, 0xHEX or passes=STRING. The plan borrows from `text`. */
bool plan_parse(const char *text, plan *result, GError **error);
bool modifier_parse(const char *text, modifier *result, GError **error);

/* The plan's passes as `opt -passes=` takes them. Free with g_free. */
char *plan_passes_new(const plan *p);

/* The options that give `llc` the plan's back end, separated by spaces. Free with g_free. */
char *plan_backend_options_new(const plan *p);

bool plan_is_baseline(const plan *p);

/* Equal for plans that ask for the same work. */
uint64_t plan_identity(const plan *p);
