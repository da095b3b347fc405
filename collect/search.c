#include "collect/proposal.h"

#include <math.h>

double search_cost_ms(const record *r, double horizon_ms) {
  if (!record_is_measured(r) || !r->program_ns) return INFINITY;
  double share = (double)r->reference_total_ns / (double)r->program_ns;
  return (double)r->compile_ns / 1e6 + share * horizon_ms * record_slowdown(r);
}

static void function_history_free(void *history) {
  g_array_unref(((function_history *)history)->attempts);
  g_free(history);
}

search *search_new(const search_options *options, const archive *history) {
  search *s = g_new(search, 1);
  *s = (search){*options,
                history,
                history->records->len,
                0,
                g_hash_table_new_full(NULL, NULL, NULL, function_history_free),
                g_hash_table_new(NULL, NULL),
                NULL};
  if (options->kind == SEARCH_RANDOM) s->sequence = sequence_random_new(options->seed);
  if (options->kind == SEARCH_PROGRESSIVE) s->sequence = sequence_progressive_new(options->seed);
  if (options->kind == SEARCH_LIST) s->sequence = g_array_copy((GArray *)options->list);
  return s;
}

void search_free(search *s) {
  g_hash_table_unref(s->functions);
  g_hash_table_unref(s->uses);
  g_clear_pointer(&s->sequence, g_array_unref);
  g_free(s);
}

static function_history *history_of(search *s, const search_subject *subject) {
  void *key = (void *)((uintptr_t)subject->program << 32 | subject->function);
  function_history *f = g_hash_table_lookup(s->functions, key);
  if (f) return f;
  f = g_new(function_history, 1);
  *f = (function_history){*subject->features,
                          subject->program,
                          subject->function,
                          g_array_new(FALSE, FALSE, sizeof(attempt)),
                          {MODIFIER_O2, INFINITY}};
  g_hash_table_insert(s->functions, key, f);
  return f;
}

/* Later records were counted when their modifiers were proposed. */
static void count_use(search *s, modifier m) {
  g_hash_table_insert(s->uses, (void *)m,
                      (void *)((uintptr_t)g_hash_table_lookup(s->uses, (void *)m) + 1));
}

static void read_new_records(search *s) {
  for (; s->records_seen < s->history->records->len; s->records_seen++) {
    const record *r = archive_record(s->history, s->records_seen);
    function_history *f = history_of(s, &(search_subject){r->program, r->function, &r->features});
    attempt made = {r->modifier, search_cost_ms(r, s->options.horizon_ms)};
    if (made.cost_ms < f->best.cost_ms) f->best = made;
    if (r->search == s->options.kind) g_array_append_val(f->attempts, made);
    if (r->search == s->options.kind && s->records_seen < s->records_at_start)
      count_use(s, r->modifier);
  }
}

bool proposal_add(proposal *p, modifier m) {
  bool fresh = p->count < p->most;
  for (unsigned i = 0; fresh && i < p->count; i++) fresh = p->next[i] != m;
  for (unsigned i = 0; fresh && i < p->function->attempts->len; i++)
    fresh = g_array_index(p->function->attempts, attempt, i).modifier != m;
  if (fresh) {
    p->next[p->count++] = m;
    count_use(p->search, m);
  }
  return p->count < p->most;
}

unsigned search_propose(search *s, const search_subject *subject, modifier *next, unsigned most) {
  static void (*const kinds[SEARCH_COUNT])(proposal *) = {
      [SEARCH_RANDOM] = propose_in_sequence, [SEARCH_PROGRESSIVE] = propose_in_sequence,
      [SEARCH_LIST] = propose_in_sequence,   [SEARCH_FEEDBACK] = propose_by_feedback,
      [SEARCH_GREEDY] = propose_greedily,    [SEARCH_SIMILAR] = propose_from_similar};
  read_new_records(s);
  const function_history *f = history_of(s, subject);
  const guint32 seeds[] = {s->options.seed, g_str_hash(archive_string(s->history, f->program)),
                           g_str_hash(archive_string(s->history, f->function)), f->attempts->len};
  g_autoptr(GRand) dice = g_rand_new_with_seed_array(seeds, G_N_ELEMENTS(seeds));
  proposal p = {.search = s, .function = f, .dice = dice, .most = most};
  p.next = next;
  kinds[s->options.kind](&p);
  return p.count;
}
