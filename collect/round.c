#include "collect/round.h"

#include "collect/culprits.h"

/* A candidate that is this slow after the first pass gives its slot to the reference. */
static const double HOPELESS_SLOWDOWN = 2;

/* For each shift of the turns, the best that a slot has done on the calls that it then gets. */
typedef struct {
  timing_cell best[TIMING_SLOTS][TIMING_SLOTS]; /* by slot, then shift */
  bool settled[TIMING_SLOTS];
} tally;

static subject *subject_at(const laboratory *lab, unsigned index) {
  return lab->subjects->pdata[index];
}

static double ticks_a_call(const timing_cell *cell) {
  return (double)cell->total / (double)cell->calls;
}

static timing_cell sum_of(const tally *t, unsigned slot) {
  timing_cell sum = {0, 0, INT64_MAX, 0};
  for (const timing_cell *cell = t->best[slot]; cell < t->best[slot] + TIMING_SLOTS; cell++) {
    if (!cell->calls) continue;
    sum = (timing_cell){sum.calls + cell->calls, sum.total + cell->total,
                        MIN(sum.fastest, cell->fastest), MAX(sum.slowest, cell->slowest)};
  }
  /* Taking the probes out can leave less than nothing of a very short function. */
  sum.total = MAX(sum.total, (int64_t)sum.calls);
  return sum;
}

/* The slots that held the reference all along have each served every call. */
static timing_cell reference_of(const tally *t, const experiments *e, const bool *in_slot) {
  timing_cell sum = {0};
  int64_t copies = 0;
  for (unsigned slot = 0; slot < TIMING_SLOTS; slot++) {
    if (slot > 0 && slot <= e->count && in_slot[slot]) continue;
    timing_cell one = sum_of(t, slot);
    sum.calls += one.calls;
    sum.total += one.total;
    copies++;
  }
  return (timing_cell){.calls = sum.calls / (uint64_t)copies, .total = sum.total / copies};
}

static uint64_t whole_ns(int64_t ticks) {
  return ticks > 0 ? MAX(1, (uint64_t)timing_ns(ticks)) : 0;
}

static void keep_best(const laboratory *lab, tally *tallies, unsigned count, unsigned shift) {
  for (unsigned i = 0; i < count; i++)
    for (unsigned slot = 0; slot < TIMING_SLOTS; slot++) {
      const timing_cell *now = &subject_at(lab, i)->timed->cells[slot];
      timing_cell *best = &tallies[i].best[slot][shift];
      /* A run that lost a sample may have lost the longest call. */
      bool better = now->calls == best->calls ? now->total < best->total : now->calls > best->calls;
      if (better && !tallies[i].settled[slot]) *best = *now;
    }
}

static void drop_hopeless(const laboratory *lab, tally *tallies, unsigned count) {
  for (unsigned i = 0; i < count; i++) {
    timing_cell reference = sum_of(&tallies[i], 0);
    for (unsigned slot = 1; reference.calls && slot < TIMING_SLOTS; slot++) {
      timing_cell candidate = sum_of(&tallies[i], slot);
      if (!candidate.calls ||
          ticks_a_call(&candidate) < HOPELESS_SLOWDOWN * ticks_a_call(&reference))
        continue;
      tallies[i].settled[slot] = true;
      subject_at(lab, i)->timed->code[slot] = subject_at(lab, i)->reference.address;
    }
  }
}

static bool make_runs(laboratory *lab, experiments *all, tally *tallies, unsigned count,
                      unsigned repeats, GError **error) {
  for (unsigned run = 0; run < repeats * TIMING_SLOTS; run++) {
    if (run == TIMING_SLOTS) drop_hopeless(lab, tallies, count);
    outcome result = OUTCOME_OK;
    if (!laboratory_run(lab, run % TIMING_SLOTS, false, &result, error)) return false;
    if (result == OUTCOME_OK)
      keep_best(lab, tallies, count, run % TIMING_SLOTS);
    else if (!culprits_remove(lab, all, count, error))
      return false;
  }
  return true;
}

static const record *measured_with(const subject *s, uint64_t code_hash) {
  for (unsigned i = 0; i < s->measured->len; i++)
    if (g_array_index(s->measured, record, i).code_hash == code_hash)
      return &g_array_index(s->measured, record, i);
  return NULL;
}

/* Compiles the candidates; only code that has not been seen before takes a slot. */
static void fill_slots(laboratory *lab, subject *s, experiments *e, bool *in_slot,
                       bool share_timings) {
  for (unsigned c = 0; c < e->count; c++) {
    record *r = &e->records[c];
    plan p = plan_from_modifier(r->modifier);
    candidate_code code =
        r->modifier == MODIFIER_O2 && share_timings ? s->reference : laboratory_compile(lab, s, &p);
    *r = (record){.modifier = r->modifier,
                  .code_hash = code.hash,
                  .compile_ns = (uint64_t)(code.compile_ms * 1e6),
                  .reference_compile_ns = (uint64_t)(s->reference.compile_ms * 1e6),

                  .features = s->features,
                  .level = (uint8_t)s->order.level,
                  .outcome = code.address ? OUTCOME_OK : OUTCOME_COMPILER_FAILED};
    bool seen = code.hash == s->reference.hash || measured_with(s, code.hash);
    for (unsigned earlier = 0; earlier < c; earlier++)
      seen |= e->records[earlier].code_hash == code.hash;
    in_slot[c + 1] = code.address && !(seen && share_timings);
    if (in_slot[c + 1]) s->timed->code[c + 1] = code.address;
  }
}

static void take_timings(record *r, timing_cell own, timing_cell reference) {
  r->calls = own.calls;
  r->total_ns = whole_ns(own.total);
  r->fastest_ns = own.calls ? whole_ns(own.fastest) : 0;
  r->slowest_ns = whole_ns(own.slowest);
  r->reference_calls = reference.calls;
  r->reference_total_ns = whole_ns(reference.total);
}

static void fill_records(subject *s, experiments *e, const tally *t, const bool *in_slot,
                         uint64_t program_ns) {
  timing_cell reference = reference_of(t, e, in_slot), first = sum_of(t, 0);
  for (unsigned c = 0; c < e->count; c++) {
    record *r = &e->records[c];
    const record *same = measured_with(s, r->code_hash);
    r->program_ns = program_ns;
    if (in_slot[c + 1]) {
      if (r->outcome == OUTCOME_OK) take_timings(r, sum_of(t, c + 1), reference);
      g_array_append_val(s->measured, *r);
    } else if (r->code_hash == s->reference.hash) {
      take_timings(r, (timing_cell){reference.calls, reference.total, first.fastest, first.slowest},
                   reference);
    } else if (same) {
      record own = *r;
      *r = *same;
      r->modifier = own.modifier;
      r->compile_ns = own.compile_ns;
    }
  }
  for (unsigned slot = 0; slot < TIMING_SLOTS; slot++) s->timed->code[slot] = s->reference.address;
}

/* The probes' cost drifts, so shares add up only if the whole comes from the same runs as the
 * parts. */
static uint64_t program_ns_of(const laboratory *lab, const tally *tallies, unsigned count) {
  uint64_t total = 1;
  for (unsigned i = 0; i < lab->subjects->len; i++) {
    const subject *s = subject_at(lab, i);
    total += i < count ? whole_ns(sum_of(&tallies[i], 0).total) : s->first_ns;
  }
  return total;
}

static bool time_slots(laboratory *lab, experiments *all, const bool *in_slot, unsigned count,
                       unsigned repeats, GError **error) {
  g_autofree tally *tallies = g_new0(tally, count);
  if (!make_runs(lab, all, tallies, count, repeats, error)) return false;
  uint64_t program_ns = program_ns_of(lab, tallies, count);
  for (size_t i = 0; i < count; i++)
    fill_records(subject_at(lab, (unsigned)i), &all[i], &tallies[i], in_slot + i * TIMING_SLOTS,
                 program_ns);
  return true;
}

static bool measure(laboratory *lab, experiments *all, unsigned count, unsigned repeats,
                    bool share_timings, GError **error) {
  g_autofree bool *in_slot = g_new0(bool, (size_t)count *TIMING_SLOTS);
  for (size_t i = 0; i < count; i++)
    fill_slots(lab, subject_at(lab, (unsigned)i), &all[i], in_slot + i * TIMING_SLOTS,
               share_timings);
  return time_slots(lab, all, in_slot, count, repeats, error);
}

bool round_compare(laboratory *lab, const uint32_t (*code)[ROUND_CANDIDATES], experiments *all,
                   unsigned count, unsigned repeats, GError **error) {
  g_autofree bool *in_slot = g_new0(bool, (size_t)count *TIMING_SLOTS);
  for (unsigned i = 0; i < count; i++) {
    all[i] = (experiments){.count = ROUND_CANDIDATES};
    for (unsigned c = 0; c < ROUND_CANDIDATES; c++)
      if ((in_slot[i * TIMING_SLOTS + c + 1] = code[i][c]))
        subject_at(lab, i)->timed->code[c + 1] = code[i][c];
  }
  return time_slots(lab, all, in_slot, count, repeats, error);
}

bool round_measure(laboratory *lab, experiments *all, unsigned count, unsigned repeats,
                   GError **error) {
  return measure(lab, all, count, repeats, true, error);
}

bool round_self_check(laboratory *lab, experiments *all, unsigned count, unsigned repeats,
                      GError **error) {
  for (unsigned i = 0; i < count; i++) {
    all[i] = (experiments){2, {{.modifier = MODIFIER_O2}, {.modifier = MODIFIER_O2}}};
    subject_at(lab, i)->timed->planted_percent[2] = ROUND_PLANTED_PERCENT;
  }
  return measure(lab, all, count, repeats, false, error);
}
