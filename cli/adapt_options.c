#include "cli/adapt_options.h"

#include "core/quantity.h"

/* Leaves the amount alone if the option was not given. */
static bool parse(const char *option, const char *text, quantity_kind kind, double *amount,
                  GError **error) {
  if (!text || quantity_parse(text, kind, amount, error)) return true;
  g_prefix_error(error, "%s: ", option);
  return false;
}

bool adapt_options_apply(const adapt_options *o, run_options *run, GError **error) {
  trigger_rule *rule = &run->rule;
  if (!(rule->trigger = o->trigger ? trigger_named(o->trigger, error) : &trigger_counts))
    return false;
  rule->threshold = rule->trigger->threshold;
  double limit = 0;
  if (!parse("--threshold", o->threshold, QUANTITY_COUNT, &rule->threshold, error) ||
      !parse("--backup-count", o->backup_count, QUANTITY_COUNT, &rule->backup_count, error) ||
      !parse("--code-limit", o->code_limit, QUANTITY_BYTES, &limit, error))
    return false;
  run->code_limit = (size_t)limit;
  run->ignores_phases = o->no_phases;
  if (o->eviction && !o->code_limit) return fail(error, "--evict needs --code-limit");
  return !o->eviction || eviction_parse(o->eviction, &run->eviction, error);
}
