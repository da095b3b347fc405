/* profile.h: what one run learned about a program's functions: how hot each was, and the counts of
 * its calls, branches and indirect targets. It only steers; a stale profile cannot change results.
 */
#pragma once

#include "core/sealed.h"

typedef struct {
  const char *name;
  unsigned level; /* the highest that it qualified for; LEVEL_BASELINE for none */
  double hotness_ms;
  const uint32_t *counters;
  size_t counter_count;
} profile_entry;

#define PROFILE_TYPE "a(ayydau)"
extern const sealed_format profile_format;

/* A profile is a GVariant of that type. The builder must be of that type too. */
void profile_add(GVariantBuilder *profile, const profile_entry *entry);

/* The entry borrows from the profile, and its level and hotness are always in range. */
profile_entry profile_entry_at(GVariant *profile, size_t index);
