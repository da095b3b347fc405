/* rig.h: what a search needs of a program: to compile recipes for its parts, and to measure them
 * beside -O3. The caller fills in each target's attempts, and the rig their results. */
#pragma once

#include "tune/budget.h"
#include "tune/recipe.h"

enum { RIG_TARGETS = 24, RIG_SLOTS = 6, RIG_NAME_SIZE = 4096 };

/* A recipe may take this many times as long to compile as -O3. */
static const double RIG_PATIENCE = 6;

typedef struct {
  recipe recipe;
  bool failed;          /* it did not compile, or crashed, hung or changed the output */
  uint64_t code;        /* equal for recipes that give the same code; never 0 */
  double compile_ratio; /* over -O3's */
  double ratio;         /* its cost over -O3's; NaN where a measurement gave none */
} attempt;

/* A function, the rest of the functions together, or a whole command. */
typedef struct {
  char name[RIG_NAME_SIZE];
  double share;      /* of the program's time */
  double compile_ms; /* that each new recipe adds to a round */
  uint64_t reference_code;
  unsigned count;
  attempt attempts[RIG_SLOTS];
} rig_target;

typedef struct rig rig;

/* Both return false without an error if the budget ran out, after which the rig is of no more use.
 */
struct rig {
  bool (*compile)(rig *self, const budget *b, GError **error);
  bool (*measure)(rig *self, const budget *b, GError **error); /* compiles too, where it must */
  void (*free)(rig *self);
  rig_target *targets;
  unsigned count;
  double measure_ms;  /* about how long a measurement takes */
  unsigned compilers; /* that work at once; 0 if it never sees the code */
  bool passes_only;   /* nothing but the pass string reaches the compiler */
};

static inline void rig_free(rig *r) {
  if (r) r->free(r);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rig, rig_free)

static inline void rig_clear_attempts(rig *r) {
  for (unsigned t = 0; t < r->count; t++) r->targets[t].count = 0;
}

static inline void rig_target_add(rig_target *t, const recipe *r) {
  t->attempts[t->count++] = (attempt){.recipe = *r};
}
