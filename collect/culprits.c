#include "collect/culprits.h"

typedef struct {
  laboratory *lab;
  unsigned slot, count;
  uint32_t *code; /* of each subject's candidate */
} inquiry;

/* Runs with the candidates of the first `enabled` subjects, and the reference for the rest. */
static bool run_with(const inquiry *q, unsigned enabled, outcome *result, GError **error) {
  for (unsigned i = 0; i < q->count; i++) {
    subject *s = q->lab->subjects->pdata[i];
    s->timed->code[q->slot] = i < enabled ? q->code[i] : s->reference.address;
  }
  return laboratory_run(q->lab, q->slot, true, result, error);
}

static bool clear_slot(const inquiry *q, experiments *all, GError **error) {
  for (;;) {
    outcome failure = OUTCOME_OK;
    if (!run_with(q, q->count, &failure, error)) return false;
    if (failure == OUTCOME_OK) return true;
    unsigned good = 0, bad = q->count;
    while (bad - good > 1) {
      unsigned middle = (good + bad) / 2;
      outcome result = OUTCOME_OK;
      if (!run_with(q, middle, &result, error)) return false;
      *(result == OUTCOME_OK ? &good : &bad) = middle;
      if (result != OUTCOME_OK) failure = result;
    }
    const subject *s = q->lab->subjects->pdata[good];
    if (q->code[good] == s->reference.address)
      return fail(error, "%s: its runs differ from each other (%s)", q->lab->job->name,
                  outcome_name(failure));
    q->code[good] = s->reference.address;
    all[good].records[q->slot - 1].outcome = (uint8_t)failure;
  }
}

bool culprits_remove(laboratory *lab, experiments *all, unsigned count, GError **error) {
  g_autofree uint32_t *code = g_new(uint32_t, count);
  for (unsigned slot = 1; count && slot < TIMING_SLOTS; slot++) {
    for (unsigned i = 0; i < count; i++)
      code[i] = ((subject *)lab->subjects->pdata[i])->timed->code[slot];
    if (!clear_slot(&(inquiry){lab, slot, count, code}, all, error)) return false;
  }
  return true;
}
