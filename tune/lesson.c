#include "tune/lesson.h"

#include "train/train.h"

#include <math.h>

/* Compile time and run time count alike. */
static const double BALANCE = 1;
/* The fastest of many timings is partly luck, so only this part of a gain is believed. */
static const double BELIEVED_GAIN = 0.4;
/* Run time at stake, over -O2's compile time: pins cover this range in doublings. */
enum { LEAST_STAKE_EXPONENT = -5, MOST_STAKE_EXPONENT = 8 };

static void add_once(GArray *modifiers, modifier m) {
  for (unsigned i = 0; i < modifiers->len; i++)
    if (g_array_index(modifiers, modifier, i) == m) return;
  g_array_append_val(modifiers, m);
}

GArray *lesson_modifiers_new(const model *m) {
  enum { MOST_A_LEVEL = 8 };
  GArray *modifiers = g_array_new(FALSE, FALSE, sizeof(modifier));
  for (unsigned level = LEVEL_WARM; level < LEVEL_COUNT; level++)
    add_once(modifiers, m->levels[level].fixed.modifier);
  for (unsigned i = 0; i < MOST_A_LEVEL; i++)
    for (const level_model *l = m->levels + LEVEL_WARM; l < m->levels + LEVEL_COUNT; l++)
      if (i < l->members->len) add_once(modifiers, g_array_index(l->members, member, i).modifier);
  return modifiers;
}

static member cheapest(const corpus *c, const subject *s, double stake_ms) {
  member best = {MODIFIER_O2, 1, 1};
  for (const trial *t = s->trials; t < s->trials + s->trial_count; t++) {
    member m = t->result;
    if (m.slowdown < 1) m.slowdown = 1 - BELIEVED_GAIN * (1 - m.slowdown);
    if (!corpus_has_failed(c, m.modifier) && member_cost_ms(&m, s->o2_compile_ms, stake_ms) <
                                                 member_cost_ms(&best, s->o2_compile_ms, stake_ms))
      best = m;
  }
  return best;
}

/* Sweeps with other inputs make further subjects of one function; the best measured speaks for it.
 */
static GPtrArray *functions_new(const corpus *c) {
  g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
  for (unsigned i = 0; i < c->subjects->len; i++) {
    const subject *s = corpus_subject(c, i), *other = g_hash_table_lookup(by_name, s->name);
    if (*s->name && (!other || s->share * s->trial_count > other->share * other->trial_count))
      g_hash_table_insert(by_name, (char *)s->name, (subject *)s);
  }
  GPtrArray *functions = g_ptr_array_new();
  for (unsigned i = 0; i < c->subjects->len; i++)
    if (g_hash_table_lookup(by_name, corpus_subject(c, i)->name) == corpus_subject(c, i))
      g_ptr_array_add(functions, (subject *)corpus_subject(c, i));
  return functions;
}

double lesson_best_ratio(const archive *a, double run_ms) {
  g_autoptr(corpus) c = corpus_new(a, &(corpus_filter){0}, NULL);
  double best_ms = 0, o2_ms = 0;
  for (unsigned i = 0; c && i < c->subjects->len; i++) {
    const subject *s = corpus_subject(c, i);
    member best = cheapest(c, s, s->share * run_ms);
    best_ms += member_cost_ms(&best, s->o2_compile_ms, s->share * run_ms);
    o2_ms += s->o2_compile_ms + s->share * run_ms;
  }
  return c ? best_ms / o2_ms : 1;
}

static void pin_function(const corpus *c, const subject *s, pins *all) {
  pins_remove(all, s->name);
  modifier previous = ~(modifier)0;
  for (int exponent = LEAST_STAKE_EXPONENT; exponent <= MOST_STAKE_EXPONENT; exponent++) {
    member best = cheapest(c, s, ldexp(s->o2_compile_ms, exponent));
    if (best.modifier != previous)
      pins_add(all, &(pin){s->name, plan_from_modifier(best.modifier), best.compile_ratio,
                           best.slowdown});
    previous = best.modifier;
  }
}

unsigned lesson_apply(const archive *a, uint32_t seed, model *m) {
  g_autoptr(corpus) c = corpus_new(a, &(corpus_filter){0}, NULL);
  if (!c) return 0;
  train_options options = train_default_options();
  options.tradeoff.balance = BALANCE;
  options.seed = seed;
  g_autoptr(model) own = train_on_corpus(a, c, &options);
  m->core.tradeoff = own->core.tradeoff;
  m->core.single = own->core.single;
  for (unsigned level = LEVEL_WARM; level < LEVEL_COUNT; level++)
    m->levels[level].fixed = own->levels[level].fixed;
  pins_remove(&m->pins, PIN_OTHERS);
  g_autoptr(GPtrArray) functions = functions_new(c);
  for (unsigned i = 0; i < functions->len; i++) pin_function(c, functions->pdata[i], &m->pins);
  return functions->len;
}
