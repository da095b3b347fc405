#include "tune/tune.h"

#include "bench/scratch.h"
#include "core/duration.h"
#include "runtime/clock.h"
#include "tune/confirm.h"

#include <math.h>
#include <unistd.h>

/* Of the budget: what confirming gets at least, and what it may need at most. */
static const double CONFIRMING_SHARE = 0.15, MOST_CONFIRMING_SHARE = 0.7;
static const double SHORTEST_HORIZON_MS = 1024, HANG_FACTOR = 10, HANG_GRACE_MS = 3000;

static const struct {
  search_function *search;
  round_function *play;
  const char *state_suffix;
} methods[] = {[OBJECTIVE_TOTAL] = {total_search, jit_round, ".archive"},
               [OBJECTIVE_SPEED] = {speed_search, jit_round, ".search"},
               [OBJECTIVE_COMMAND] = {command_search, command_round, ".search"}};

typedef struct {
  model *embedded, *given, *earlier; /* the last two may be NULL */
  model *tuned;
  GArray *rivals;
} field;

static void field_clear(field *f) {
  model *models[] = {f->embedded, f->given, f->earlier, f->tuned};
  for (size_t i = 0; i < G_N_ELEMENTS(models); i++) model_free(models[i]);
  g_array_unref(f->rivals);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(field, field_clear)

static bool load_models(const tune_options *o, field *f, GError **error) {
  g_autofree char *folder = g_path_get_dirname(o->output);
  if (access(folder, W_OK) != 0)
    return fail(error, "%s: cannot write in the folder %s", o->output, folder);
  bool exists = g_file_test(o->output, G_FILE_TEST_EXISTS);
  return (f->embedded = model_load(NULL, error)) &&
         (!o->model || (f->given = model_load(o->model, error))) &&
         (!exists || (f->earlier = model_load(o->output, error))) &&
         (f->tuned = model_load(o->model ? o->model
                                : exists ? o->output
                                         : NULL,
                                error));
}

static void add_rival(field *f, rival r) { g_array_append_val(f->rivals, r); }

/* A command gets no model by default, so it starts from LLVM's own pipelines. */
static void add_rivals(const tune_options *o, field *f) {
  bool command = o->objective == OBJECTIVE_COMMAND;
  add_rival(f, (rival){"-O2", "O2", NULL, command});
  if (o->objective != OBJECTIVE_TOTAL) add_rival(f, (rival){"-O3", "O3", NULL, command});
  add_rival(f,
            (rival){"the embedded model", NULL, f->embedded, !command && !f->given && !f->earlier});
  if (f->earlier) add_rival(f, (rival){"the earlier output", NULL, f->earlier, true});
  if (f->given && !(f->earlier && f->earlier->identity == f->given->identity))
    add_rival(f, (rival){o->model, NULL, f->given, true});
  add_rival(f, (rival){"the tuned model", NULL, f->tuned, false});
}

/* A first run shows that the program works, and how much of the budget confirming will take. */
static bool probe(tuning *t, const field *f, const budget *whole, double *confirming_ms,
                  GError **error) {
  const tune_options *o = t->options;
  double start_ms = wall_ms(), cost = 0;
  round_result first = {.costs = &cost};
  t->timeout_ms = o->timeout_ms > 0 ? o->timeout_ms : o->budget_ms;
  budget_show(whole, "a first run");
  if (!methods[o->objective].play(t, &g_array_index(f->rivals, rival, 0), 1, 0, &first, error))
    return budget_is_interrupted() ? fail(error, "interrupted") : false;
  double round_ms = wall_ms() - start_ms + first.each_ms * (f->rivals->len - 1);
  double least_ms = round_ms * MIN(FEWEST_RUNS, o->most_runs);
  if (least_ms > MOST_CONFIRMING_SHARE * o->budget_ms) {
    g_autofree char *needed = duration_text_new(ceil(2 * least_ms / 1000));
    return fail(error, "runs this long need a --budget of %s or more, or else a smaller input",
                needed);
  }
  *confirming_ms = fmin(fmax(least_ms + round_ms / 2, CONFIRMING_SHARE * o->budget_ms),
                        round_ms * (o->most_runs + 1));
  if (o->timeout_ms == 0) t->timeout_ms = HANG_FACTOR * first.each_ms + HANG_GRACE_MS;
  /* A power of two, so that a later job makes the same units. */
  t->horizon_ms =
      o->horizon_ms > 0 ? o->horizon_ms : exp2(round(log2(fmax(t->run_ms, SHORTEST_HORIZON_MS))));
  return true;
}

static bool hand_over(const tuning *t, field *f, const rival *better, GError **error) {
  if (better && better->model && better->model == f->earlier) return true;
  if (better) t->report->instead = g_strdup(better->name);
  if (better && better->plan) pins_set_level(&f->tuned->pins, PIN_OTHERS, better->plan);
  return model_save(better && better->model ? better->model : f->tuned, t->options->output, error);
}

static const rival *first_start(const field *f) {
  const rival *r = &g_array_index(f->rivals, rival, 0);
  while (f->earlier ? r->model != f->earlier : !r->is_start) r++;
  return r;
}

static bool search_and_confirm(tuning *t, field *f, budget whole, GError **error) {
  const tune_options *o = t->options;
  tune_report *report = t->report;
  double confirming_ms = 0;
  if (!probe(t, f, &whole, &confirming_ms, error)) return false;
  budget searching = budget_part(&whole, budget_left_ms(&whole) - confirming_ms);
  if (!methods[o->objective].search(t, &searching, f->tuned, error)) return false;
  report->interrupted = budget_take_interruption();
  if (report->interrupted)
    progress_print(whole.shown, "interrupted; confirming the best so far (once more to skip that)");
  /* A sweep may have waited in a cluster's queue. */
  whole.end_ms = report->interrupted ? 0 : fmax(whole.end_ms, wall_ms() + confirming_ms / 2);
  const rival *better = NULL;
  if (!report->experiments)
    report->rejection = g_strdup(
        "nothing was measured: the budget was too short, or no function runs for long enough");
  else if (!confirm(t, methods[o->objective].play, f->rivals, &whole, &better, error))
    return false;
  if (report->rejection && !report->comparisons->len) better = first_start(f);
  return hand_over(t, f, better, error);
}

bool tune(const tune_options *options, tune_report *report, GError **error) {
  *report = tune_report_new();
  report->state = g_strconcat(options->output, methods[options->objective].state_suffix, NULL);
  double start_ms = wall_ms();
  g_auto(field) f = {.rivals = g_array_new(FALSE, FALSE, sizeof(rival))};
  if (!load_models(options, &f, error)) return false;
  add_rivals(options, &f);
  budget_watch_signals();
  g_autoptr(scratch) folder = scratch_new(error);
  g_autoptr(progress) shown = progress_new("tune", options->budget_ms);
  tuning t = {.options = options, .report = report, .folder = folder};
  return folder && search_and_confirm(
                       &t, &f, (budget){start_ms, start_ms + options->budget_ms, shown}, error);
}
