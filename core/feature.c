#include "core/feature.h"

#define AS_ROW(id, kind, name, summary) {KIND_##kind, name, summary},
static const struct {
  feature_kind kind;
  const char *name, *summary;
} rows[] = {FEATURES(AS_ROW)};

const char *feature_name(feature f) { return rows[f].name; }
const char *feature_summary(feature f) { return rows[f].summary; }
feature_kind feature_kind_of(feature f) { return rows[f].kind; }

uint16_t feature_limit(feature f) {
  static const uint16_t limits[] = {[KIND_COUNTER] = UINT16_MAX,
                                    [KIND_FLAG] = 1,
                                    [KIND_TYPE] = UINT16_MAX,
                                    [KIND_OPERATION] = UINT8_MAX};
  return limits[rows[f].kind];
}

void features_add(features *vector, feature f, unsigned amount) {
  unsigned room = (unsigned)feature_limit(f) - vector->value[f];
  vector->value[f] += (uint16_t)(amount < room ? amount : room);
}

loop_class features_loop_class(const features *vector) {
  if (vector->value[FEATURE_LONG_LOOPS] || vector->value[FEATURE_NESTED_LOOPS])
    return LOOPS_MANY_ITERATIONS;
  return vector->value[FEATURE_HAS_LOOPS] ? LOOPS_SOME : LOOPS_NONE;
}
