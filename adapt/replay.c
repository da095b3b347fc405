#include "adapt/replay.h"

typedef struct {
  const trace *trace;
  eviction *policy;
  size_t room;
  double *counts; /* in the baseline, since the function last left it */
  bool *optimised;
  GArray *residents, *waiting; /* of resident; the latter are hot but have no code */
  replay_result result;
} replay;

static void run_interval(replay *r, const GArray *interval) {
  for (unsigned i = 0; i < interval->len; i++) {
    const activity *a = &g_array_index(interval, activity, i);
    if (r->optimised[a->function]) continue;
    r->result.baseline_count += a->amount;
    resident hot = {a->function, trace_function(r->trace, a->function)->code_bytes, 0};
    bool was_hot = r->counts[a->function] >= TRACE_HOT_COUNT;
    if ((r->counts[a->function] += a->amount) >= TRACE_HOT_COUNT && !was_hot && hot.size)
      g_array_append_val(r->waiting, hot);
  }
}

static bool make_room(replay *r, resident newcomer) {
  if (newcomer.size <= r->room) return true;
  g_autoptr(GArray) victims = g_array_copy(r->residents);
  if (!eviction_make_room(victims, newcomer.size - r->room, newcomer.worth)) return false;
  for (unsigned i = 0; i < victims->len; i++) {
    r->optimised[g_array_index(victims, resident, i).function] = false;
    r->room += g_array_index(victims, resident, i).size;
  }
  for (unsigned i = r->residents->len; i-- > 0;)
    if (!r->optimised[g_array_index(r->residents, resident, i).function])
      g_array_remove_index_fast(r->residents, i);
  return true;
}

static void appraise(const replay *r, GArray *functions, bool are_resident) {
  for (unsigned i = 0; i < functions->len; i++) {
    resident *each = &g_array_index(functions, resident, i);
    each->worth = r->policy->worth(r->policy, each->function, are_resident);
  }
}

static void compile_waiting(replay *r) {
  appraise(r, r->residents, true);
  appraise(r, r->waiting, false);
  g_array_sort(r->waiting, resident_compare);
  for (unsigned i = r->waiting->len; i-- > 0;) {
    resident newcomer = g_array_index(r->waiting, resident, i);
    if (!make_room(r, newcomer)) continue;
    g_array_remove_index(r->waiting, i);
    r->room -= newcomer.size;
    r->optimised[newcomer.function] = true;
    r->counts[newcomer.function] = 0;
    r->result.compilations++;
    if (r->policy->admitted) r->policy->admitted(r->policy, newcomer.function);
    newcomer.worth = r->policy->worth(r->policy, newcomer.function, true);
    g_array_append_val(r->residents, newcomer);
  }
}

replay_result replay_trace(const trace *t, eviction *policy, size_t limit_bytes) {
  g_autofree double *counts = g_new0(double, t->functions->len);
  g_autofree bool *optimised = g_new0(bool, t->functions->len);
  g_autoptr(GArray) residents = g_array_new(FALSE, FALSE, sizeof(resident));
  g_autoptr(GArray) waiting = g_array_new(FALSE, FALSE, sizeof(resident));
  replay r = {t, policy, limit_bytes, counts, optimised, residents, waiting, {0, 0}};
  for (unsigned i = 0; i < t->intervals->len; i++) {
    run_interval(&r, t->intervals->pdata[i]);
    policy->observe(policy, t->intervals->pdata[i], 1);
    compile_waiting(&r);
  }
  return r.result;
}
