#include "train/effect.h"

modifier modifier_effective(modifier m) {
  return modifier_keeps(m, STEP_CODEGEN) ? m : m & ~MODIFIER_BACK_END;
}

typedef struct {
  member sum;
  unsigned count;
} side;

static void side_add(side *s, const trial *t) {
  s->sum.compile_ratio += t->result.compile_ratio;
  s->sum.slowdown += slowdown_tamed(t->result.slowdown);
  s->count++;
}

static member side_mean(const side *s) {
  return (member){.compile_ratio = s->sum.compile_ratio / s->count,
                  .slowdown = s->sum.slowdown / s->count};
}

static void add_pairs(const subject *s, step which, side *with, side *without) {
  for (const trial *t = s->trials; t < s->trials + s->trial_count; t++) {
    if (!modifier_keeps(modifier_effective(t->result.modifier), which)) continue;
    modifier dropped = t->result.modifier & ~STEP_BIT(which);
    const trial *partner = subject_trial(s, dropped);
    if (!partner) partner = subject_trial(s, modifier_effective(dropped));
    if (!partner) continue;
    side_add(with, t);
    side_add(without, partner);
  }
}

static void add_randomised(const subject *s, step which, side *with, side *without) {
  for (const trial *t = s->trials; t < s->trials + s->trial_count; t++)
    if (t->randomised &&
        (which <= STEP_CODEGEN || modifier_keeps(t->result.modifier, STEP_CODEGEN)))
      side_add(modifier_keeps(t->result.modifier, which) ? with : without, t);
}

bool effect_of(const subject *s, step which, effect *result) {
  side with = {0}, without = {0};
  add_pairs(s, which, &with, &without);
  if (!with.count) add_randomised(s, which, &with, &without);
  if (!with.count || !without.count) return false;
  *result = (effect){side_mean(&with), side_mean(&without)};
  return true;
}
