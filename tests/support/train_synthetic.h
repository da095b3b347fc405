/* train_synthetic.h: seeded records from an invented world whose truth the tests know:
 * the vectoriser pays only for functions with a straight loop, the scheduler only for those with 16
 * or more floating-point products, the optimising back end only for those with loops. */
#pragma once

#include "core/archive.h"

#define SYNTHETIC_LEAN (MODIFIER_O2 & ~(STEP_BIT(STEP_SLP) - STEP_BIT(STEP_THREAD_1)))
#define SYNTHETIC_LEAN_VECTOR (SYNTHETIC_LEAN | STEP_BIT(STEP_VECTORIZE))
/* The cheapest plan that loses no speed, but it crashes one function of the first program. */
#define SYNTHETIC_CRASHING (STEP_BIT(STEP_VECTORIZE) | MODIFIER_BACK_END)

typedef struct {
  unsigned programs, functions; /* the latter in each program */
  unsigned listed, random;      /* modifiers tried on each function; the first listed is -O2 */
  double noise;                 /* the largest relative error of a timing */
} synthetic_shape;

enum { SYNTHETIC_LISTED = 10 };

/* Programs are named synthetic0, synthetic1 and so on. */
void synthetic_fill(archive *a, synthetic_shape shape);
archive *synthetic_archive_new(synthetic_shape shape);

features synthetic_features(GRand *random);
double synthetic_slowdown(const features *vector, modifier m);
double synthetic_compile_ms(const features *vector, modifier m);
