/* fuzz.h: each target aborts on a broken promise. Targets repair checksums first, as otherwise no
 * mutation would get past them. */
#pragma once

#include "train/describe.h"
#include "train/predict.h"

#include <math.h>
#include <string.h>
#include <xxhash.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size); // NOLINT(*-identifier-naming)

static inline uint64_t word_at(const uint8_t *bytes) {
  uint64_t word = 0;
  memcpy(&word, bytes, sizeof word);
  return word;
}

static inline void set_word(uint8_t *bytes, uint64_t word) { memcpy(bytes, &word, sizeof word); }

static inline void check_answers(const model *m, const features *vector) {
  for (unsigned level = LEVEL_WARM; level < LEVEL_COUNT; level++) {
    policy_query query = {vector, level, level_typical_hotness_ms(level), NULL};
    policy_choice c = model_choose(m, &query, 0);
    assert(c.plan.modifier <= MODIFIER_O2 && !isnan(c.compile_ms) && !isnan(c.slowdown));
    g_free(model_explanation_new(m, &query, 0));
  }
}
