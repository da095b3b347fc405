#include "core/profile.h"

#include "core/level.h"

#include <math.h>

const sealed_format profile_format = {"profile", "JTPROF", 1, PROFILE_TYPE};

void profile_add(GVariantBuilder *profile, const profile_entry *entry) {
  GVariant *counters = g_variant_new_fixed_array(G_VARIANT_TYPE_UINT32, entry->counters,
                                                 entry->counter_count, sizeof(uint32_t));
  g_variant_builder_add(profile, "(^ayyd@au)", entry->name, entry->level, entry->hotness_ms,
                        counters);
}

profile_entry profile_entry_at(GVariant *profile, size_t index) {
  profile_entry entry = {0};
  guchar level = 0;
  g_autoptr(GVariant) counters = NULL;
  g_variant_get_child(profile, index, "(^&ayyd@au)", &entry.name, &level, &entry.hotness_ms,
                      &counters);
  entry.counters = g_variant_get_fixed_array(counters, &entry.counter_count, sizeof(uint32_t));
  entry.level = MIN(level, LEVEL_TOP);
  if (!isfinite(entry.hotness_ms) || entry.hotness_ms < 0) entry.hotness_ms = 0;
  return entry;
}
