#include "bench/studies.h"

bool study_add_variant(GArray *contenders, const char *options, GError **error) {
  g_auto(GStrv) words = NULL;
  if (*options && !g_shell_parse_argv(options, NULL, &words, error)) {
    g_prefix_error(error, "--variant '%s': ", options);
    return false;
  }
  contenders_add(contenders, *options ? options : "default", RUNNER_JITUNE_WATCHED, NULL, NULL)
      ->options = g_steal_pointer(&words);
  return true;
}

void study_add_triggers(GArray *contenders) {
  static const char *const variants[] = {"",
                                         "--threshold 1k",
                                         "--threshold 10k",
                                         "--threshold 100k",
                                         "--threshold 1M",
                                         "--trigger cycles --threshold 100k",
                                         "--trigger cycles --threshold 1M",
                                         "--trigger cycles --threshold 10M",
                                         "--trigger cycles --threshold 100M",
                                         "--trigger cycles --threshold 10M --backup-count 10k",
                                         "--trigger samples",
                                         "--trigger samples --threshold 2",
                                         "--trigger samples --threshold 20"};
  for (size_t i = 0; i < G_N_ELEMENTS(variants); i++)
    study_add_variant(contenders, variants[i], NULL);
}

void study_add_strategies(GArray *contenders) {
  contender *steady = contenders_add(contenders, "steady", RUNNER_JITUNE_PROFILED, NULL, NULL);
  steady->own_input = steady->compiles_free = true;
  contenders_add(contenders, "offline-same", RUNNER_JITUNE_PROFILED, NULL, NULL)->own_input = true;
  contenders_add(contenders, "offline-diff", RUNNER_JITUNE_PROFILED, NULL, NULL);
  contenders_add(contenders, "reactive", RUNNER_JITUNE_WATCHED, NULL, NULL);
  contenders_add(contenders, "seeded", RUNNER_JITUNE_SEEDED, NULL, NULL);
}

static void add_policy(GArray *contenders, runner r, eviction_kind kind, bool own_input) {
  static const double shares[STUDY_SHARE_COUNT] = STUDY_SHARES;
  for (size_t i = 0; i < G_N_ELEMENTS(shares); i++) {
    g_autofree char *name = g_strdup_printf("%s%s %.0f%%", eviction_name(kind),
                                            own_input ? "" : "-diff", 100 * shares[i]);
    contender *who = contenders_add(contenders, name, r, NULL, NULL);
    who->code_share = shares[i];
    who->eviction = kind;
    who->own_input = own_input;
  }
}

static void add_policies(GArray *contenders, runner r) {
  contenders_add(contenders, "unlimited", r, NULL, NULL)->own_input = true;
  for (eviction_kind kind = EVICTION_COUNT; kind-- > 0;) add_policy(contenders, r, kind, true);
}

void study_add_limits(GArray *contenders) { add_policies(contenders, RUNNER_JITUNE_WATCHED); }

void study_add_replays(GArray *contenders) {
  add_policies(contenders, RUNNER_REPLAYED);
  add_policy(contenders, RUNNER_REPLAYED, EVICTION_OFFLINE, false);
}
