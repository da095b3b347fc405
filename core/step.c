#include "core/step.h"

#define AS_ROW(id, name, summary) {name, summary},
static const struct {
  const char *name, *summary;
} steps[] = {STEPS(AS_ROW)};

const char *step_name(step s) { return steps[s].name; }
const char *step_summary(step s) { return steps[s].summary; }
