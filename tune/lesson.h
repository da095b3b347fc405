/* lesson.h: what a model takes from a sweep of the very program that it will run. A learner that
 * saw one program guesses badly at other code, so the model keeps its own for that. */
#pragma once

#include "core/archive.h"
#include "train/model.h"

/* The modifiers that the model chooses among, each once. */
GArray *lesson_modifiers_new(const model *m);

/* The best compile and run time so far over -O2's, for a run of that length; 1 without records. */
double lesson_best_ratio(const archive *a, double run_ms);

/* Pins to each measured function the modifiers that are the cheapest at some hotness, and trains
 * the fixed plans anew. Returns the number of those functions. */
unsigned lesson_apply(const archive *a, uint32_t seed, model *m);
