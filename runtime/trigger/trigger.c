#include "runtime/trigger/trigger.h"

#include <string.h>

const trigger *trigger_named(const char *name, GError **error) {
  static const trigger *const all[] = {&trigger_counts, &trigger_cycles, &trigger_samples};
  for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
    if (strcmp(name, all[i]->name) == 0) return all[i];
  error_set(error, "unknown trigger '%s': use counts, cycles or samples", name);
  return NULL;
}

bool trigger_fires(const trigger_rule *rule, const evidence *then, const evidence *now) {
  if (rule->backup_count > 0 && now->counted.amount - then->counted.amount >= rule->backup_count)
    return true;
  return rule->threshold > 0 &&
         rule->trigger->read(now).amount - rule->trigger->read(then).amount >= rule->threshold;
}
