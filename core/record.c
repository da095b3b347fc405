#include "core/record.h"

#define AS_NAME(id, name) name,

const char *outcome_name(outcome o) {
  static const char *const names[] = {OUTCOMES(AS_NAME)};
  return names[o];
}

const char *search_name(search_kind kind) {
  static const char *const names[] = {SEARCHES(AS_NAME)};
  return names[kind];
}

bool record_is_measured(const record *r) {
  return r->outcome == OUTCOME_OK && r->calls && r->total_ns && r->reference_calls &&
         r->reference_total_ns;
}

double record_slowdown(const record *r) {
  return ((double)r->total_ns / (double)r->calls) /
         ((double)r->reference_total_ns / (double)r->reference_calls);
}
