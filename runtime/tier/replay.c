#include "runtime/extract/facts.h"
#include "runtime/tier/ahead.h"
#include "runtime/tier/profiles.h"
#include "runtime/tier/tierings.h"

typedef struct {
  tiering base;
  standing *standings;
  ahead *ahead;
  facts_scan *facts;
} replay;

static bool stays_baseline(void *self, uint32_t function) {
  return !((replay *)self)->standings[function].level;
}

static void entry_needed(tiering *self, engine *e, uint32_t function) {
  const replay *r = (replay *)self;
  standing s = r->standings[function];
  while (s.level && facts_scan_step(r->facts)) continue;
  if (s.level)
    engine_order(e, &(order){function, NO_LOOP, s.level, .hotness_ms = s.hotness_ms,
                             .hints = {.hotness_ms = s.hotness_ms}});
  else
    ahead_answer(r->ahead, function);
}

tiering *tiering_replay_new(engine *e, GVariant *profile, GError **error) {
  g_autofree standing *standings = g_new0(standing, e->program->function_count);
  if (profile && !profiles_apply(e, profile, standings)) {
    error_set(error, "the profile names no function of %s", e->program->file);
    return NULL;
  }
  replay *r = g_new(replay, 1);
  *r = (replay){{.entry_needed = entry_needed},
                g_steal_pointer(&standings),
                ahead_new(e, false, stays_baseline, r),
                facts_scan_new(e->program)};
  return &r->base;
}
