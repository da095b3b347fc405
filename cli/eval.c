#include "bench/evaluate.h"
#include "bench/holdout.h"
#include "bench/scratch.h"
#include "bench/studies.h"
#include "cli/eval_grid.h"
#include "cli/eval_table.h"
#include "cli/suite_options.h"
#include "core/duration.h"
#include "core/file.h"
#include "train/model.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef enum {
  MODE_PLANS,
  MODE_COLD,
  MODE_WARM,
  MODE_STARTUP,
  MODE_TRIGGERS,
  MODE_STRATEGIES,
  MODE_LIMITS,
  MODE_REPLAY,
  MODE_VARIANTS,
  MODE_COUNT
} mode_id;

#define PEER_AS_NAME(id, name) name,
// clang-format off
static const struct {
  const char *name, *reference, *size;
  int runs;
  metric first, last; /* of the table */
  void (*add_study)(GArray *contenders);
  const char *plans[8], *peers[8];
} modes[MODE_COUNT] = {
  {"plans", "O2", "medium", 5, METRIC_COMPILE, METRIC_TOTAL, NULL, {"learned", "fixed", "O0", "O1", "O3"}, {NULL}},
  {"cold", "native", "medium", 3, METRIC_WALL, METRIC_MEMORY, NULL, {"learned"}, {PEERS(PEER_AS_NAME)}},
  {"warm", "native", "large", 3, METRIC_WALL, METRIC_MEMORY, NULL, {"learned"}, {"native"}},
  {"startup", "lli", "medium", 30, METRIC_WALL, METRIC_MEMORY, NULL, {"learned"}, {PEERS(PEER_AS_NAME)}},
  {"triggers", "default", "medium", 3, METRIC_COMPILATIONS, METRIC_WALL, study_add_triggers, {NULL}, {NULL}},
  {"strategies", "steady", "medium", 3, METRIC_RUN, METRIC_WALL, study_add_strategies, {NULL}, {NULL}},
  {"limits", "unlimited", "medium", 3, METRIC_WALL, METRIC_WALL, study_add_limits, {NULL}, {NULL}},
  {"replay", "unlimited", "medium", 1, METRIC_BASELINE_COUNT, METRIC_BASELINE_COUNT, study_add_replays, {NULL}, {NULL}},
  {"variants", "default", "medium", 3, METRIC_COMPILATIONS, METRIC_WALL, NULL, {NULL}, {NULL}},
};
// clang-format on

static bool compares_policies(mode_id mode) { return mode >= MODE_TRIGGERS; }
static bool compares_limits(mode_id mode) { return mode == MODE_LIMITS || mode == MODE_REPLAY; }

typedef struct {
  suite_options suite;
  char *mode, *against, *model, *profile_size, *timeout, *format, *output;
  char **plans, **peers, **archives, **searches, **learners, **variants;
  int runs;
  gboolean ignore_output;
} eval_options;

static void eval_options_clear(eval_options *o) {
  suite_options_clear(&o->suite);
  char *texts[] = {o->mode,    o->against, o->model, o->profile_size,
                   o->timeout, o->format,  o->output};
  for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) g_free(texts[i]);
  char **lists[] = {o->plans, o->peers, o->archives, o->searches, o->learners, o->variants};
  for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) g_strfreev(lists[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(eval_options, eval_options_clear)

static bool find_mode(const char *name, mode_id *mode, GError **error) {
  for (*mode = 0; *mode < MODE_COUNT; ++*mode)
    if (!name || strcmp(name, modes[*mode].name) == 0) return true;
  return fail(error,
              "unknown mode '%s': use plans, cold, warm, startup, triggers, strategies, limits, "
              "replay or variants",
              name);
}

/* The contenders so far, and what those of jitune are made from. */
typedef struct {
  GArray *contenders;
  mode_id mode;
  const char *model;
  GArray *holdouts; /* with leave-one-out, instead of the model */
} field;

static void add_jitune(const field *f, const char *text, const char *model_path, const holdout *h) {
  bool by_plan = f->mode == MODE_PLANS;
  g_autoptr(GString) name = g_string_new(by_plan ? text : "jitune");
  if (!by_plan && strcmp(text, "learned") != 0) g_string_append_printf(name, "-%s", text);
  if (h) g_string_append_printf(name, "/%s", h->name);
  runner first = by_plan ? RUNNER_JITUNE_PROFILED : RUNNER_JITUNE;
  contenders_add(f->contenders, name->str, first, text, model_path)->models = h ? h->models : NULL;
  if (f->mode != MODE_WARM) return;
  g_string_append(name, "-cached");
  contenders_add(f->contenders, name->str, RUNNER_JITUNE_CACHED, text, model_path)->models =
      h ? h->models : NULL;
}

static bool uses_model(const char *text) {
  return strcmp(text, "learned") == 0 || strcmp(text, "fixed") == 0;
}

static bool add_plan(const field *f, const char *text, GError **error) {
  plan parsed;
  if (!uses_model(text) && !plan_parse(text, &parsed, error)) return false;
  if (!uses_model(text) || !f->holdouts)
    add_jitune(f, text, uses_model(text) ? f->model : NULL, NULL);
  else
    for (unsigned i = 0; i < f->holdouts->len; i++)
      add_jitune(f, text, NULL, &g_array_index(f->holdouts, holdout, i));
  return true;
}

static const char *const *chosen_plans(const eval_options *o, mode_id mode) {
  static const char *const held_out[] = {"learned", "fixed", NULL};
  if (o->plans) return (const char *const *)o->plans;
  return o->archives && mode == MODE_PLANS ? held_out : modes[mode].plans;
}

static bool add_policies(const field *f, const eval_options *o, const char *reference,
                         GError **error) {
  if (modes[f->mode].add_study)
    modes[f->mode].add_study(f->contenders);
  else if (!o->against)
    study_add_variant(f->contenders, "", NULL);
  for (char **options = o->variants; options && *options; options++)
    if (!study_add_variant(f->contenders, *options, error)) return false;
  return contenders_set_reference(f->contenders, reference, error);
}

static bool add_contenders(const field *f, const eval_options *o, GError **error) {
  const char *reference = o->against ? o->against : modes[f->mode].reference;
  if (compares_policies(f->mode)) return add_policies(f, o, reference, error);
  g_auto(GStrv) listed = option_items_new(o->peers);
  for (const char *const *text = chosen_plans(o, f->mode); *text; text++)
    if (!add_plan(f, *text, error)) return false;
  for (const char *const *peer = o->peers ? (const char *const *)listed : modes[f->mode].peers;
       *peer; peer++)
    if (!contenders_add_peer(f->contenders, *peer, error)) return false;
  if (contenders_set_reference(f->contenders, reference, NULL)) return true;
  bool added = f->mode == MODE_PLANS ? add_plan(f, reference, error)
                                     : contenders_add_peer(f->contenders, reference, error);
  return added && contenders_set_reference(f->contenders, reference, error);
}

static GArray *train_holdouts(const eval_options *o, const suite *s, const char *folder,
                              GError **error) {
  g_autoptr(archive) a = archive_load((const char *const *)o->archives, error);
  g_auto(GStrv) searches = option_items_new(o->searches);
  g_auto(GStrv) learners = option_items_new(o->learners);
  return a ? holdouts_new(s, a, searches, learners, folder, error) : NULL;
}

/* Results on a model's own training programs flatter it. */
static bool note_seen_programs(const eval_options *o, mode_id mode, const suite *s,
                               GError **error) {
  const char *const *plans = chosen_plans(o, mode);
  if (o->archives || !(g_strv_contains(plans, "learned") || g_strv_contains(plans, "fixed")))
    return true;
  g_autoptr(model) m = model_load(o->model, error);
  if (!m) return false;
  unsigned seen = 0;
  for (unsigned i = 0; i < suite_count(s); i++)
    if (g_strv_contains((const char *const *)m->programs, suite_job(s, i)->name)) seen++;
  if (seen)
    fprintf(stderr,
            "note: the model was trained on %u of these %u programs; --leave-one-out shows how "
            "models do on new ones\n",
            seen, suite_count(s));
  return true;
}

static suite *choose_suite(eval_options *o, mode_id mode, command_line *line, const char *folder,
                           GError **error) {
  if (!o->suite.size) o->suite.size = g_strdup(modes[mode].size);
  if (mode != MODE_STARTUP || line->operands[0] || o->suite.suites)
    return suite_from_options(&o->suite, line, error);
  g_autoptr(suite) s = suite_new();
  return suite_add_hello_world(s, folder, error) ? g_steal_pointer(&s) : NULL;
}

static bool add_profile_cases(suite *s, const eval_options *o, mode_id mode, GError **error) {
  bool wanted = mode == MODE_STRATEGIES || mode == MODE_REPLAY;
  const char *size = o->profile_size ? o->profile_size : wanted ? "small" : NULL;
  for (char **path = o->suite.suites; size && path && *path; path++)
    if (g_file_test(*path, G_FILE_TEST_IS_DIR) && !suite_add_workloads(s, *path, size, error))
      return false;
  if (!size || suite_count(s)) return true;
  if (o->profile_size)
    return fail(error, "--profile-size needs a folder of workloads as the --suite");
  fputs("note: only workloads have another input, so all profiles are of the timed one\n", stderr);
  return true;
}

static bool print_results(const evaluation *e, const eval_options *o, mode_id mode,
                          GError **error) {
  json_auto_t *json = evaluation_json_new(e, modes[mode].name);
  g_autofree char *text = json_dumps(json, JSON_INDENT(1) | JSON_REAL_PRECISION(6));
  if (g_strcmp0(o->format, "json") == 0)
    puts(text);
  else if (compares_limits(mode))
    eval_grid_print(e, modes[mode].first);
  else
    eval_table_print(e, modes[mode].first, modes[mode].last);
  return !o->output || file_write(o->output, text, strlen(text), error);
}

static bool check_options(const eval_options *o, mode_id mode, GError **error) {
  if (o->runs < 1) return fail(error, "--runs must be at least 1");
  if (o->format && strcmp(o->format, "text") != 0 && strcmp(o->format, "json") != 0)
    return fail(error, "unknown format '%s': use text or json", o->format);
  if (o->peers && (mode == MODE_PLANS || compares_policies(mode)))
    return fail(error, "--peers needs --mode cold, warm or startup");
  if (compares_policies(mode) && (o->plans || o->model || o->archives))
    return fail(error,
                "--plan, --model and --leave-one-out need --mode plans, cold, warm or startup");
  if (mode == MODE_VARIANTS ? !o->variants : o->variants != NULL)
    return fail(error, "--variant and --mode variants go together");
  if (o->against && compares_limits(mode))
    return fail(error, "--mode %s compares against unlimited and future: drop --against",
                modes[mode].name);
  if (o->archives && o->model)
    return fail(error, "--leave-one-out trains its own models: drop --model");
  if (!o->archives && (o->searches || o->learners))
    return fail(error, "--search and --learner need --leave-one-out");
  g_autofree char *folder = o->output ? g_path_get_dirname(o->output) : NULL;
  return !folder || g_file_test(folder, G_FILE_TEST_IS_DIR) ||
         fail(error, "%s: there is no folder %s", o->output, folder);
}

static bool perform(eval_options *o, mode_id mode, command_line *line, GError **error) {
  g_autofree char *jitune = g_file_read_link("/proc/self/exe", error);
  g_autoptr(suite) profile_suite = suite_new();
  evaluate_options how = {.jitune = jitune,
                          .rounds = (unsigned)o->runs,
                          .ignore_output = o->ignore_output,
                          .profile_suite = profile_suite};
  if (!jitune || !duration_parse(o->timeout ? o->timeout : "10m", &how.limit_seconds, error) ||
      !add_profile_cases(profile_suite, o, mode, error))
    return false;
  g_autoptr(scratch) folder = scratch_new(error);
  g_autoptr(suite) s = folder ? choose_suite(o, mode, line, folder, error) : NULL;
  if (!s || !note_seen_programs(o, mode, s, error)) return false;
  g_autoptr(GArray) holdouts = o->archives ? train_holdouts(o, s, folder, error) : NULL;
  g_autoptr(GArray) contenders = contenders_new();
  if ((o->archives && !holdouts) ||
      !add_contenders(&(field){contenders, mode, o->model, holdouts}, o, error))
    return false;
  g_autoptr(evaluation) e = evaluate(s, contenders, &how, error);
  return e && print_results(e, o, mode, error) && evaluation_check(e, error);
}

bool command_eval(char **argv, GError **error) {
  g_auto(eval_options) o = {.runs = G_MININT};
  // clang-format off
  const GOptionEntry options[] = {
    {"mode", 0, 0, G_OPTION_ARG_FILENAME, &o.mode, "plans (default); against peers: cold, warm, startup; of policies: triggers, strategies, limits, replay", "MODE"},
    {"variant", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &o.variants, "Measure `jitune run` with these options against its defaults; repeat for more", "OPTIONS"},
    {"plan", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &o.plans, "Measure this plan, as `jitune run` takes it; repeat for more", "PLAN"},
    {"peers", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &o.peers, "Measure only these peers", "NAME,..."},
    {"against", 0, 0, G_OPTION_ARG_FILENAME, &o.against, "The plan or peer that ratios refer to", "NAME"},
    {"model", 0, 0, G_OPTION_ARG_FILENAME, &o.model, "Use this model, not the embedded one", "FILE"},
    {"leave-one-out", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &o.archives, "Run each program with models trained on these records of the others", "ARCHIVE"},
    {"search", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &o.searches, "Train on each of these: by default every search in the archives, and merged", "NAME,..."},
    {"learner", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &o.learners, "Train with each of these learners", "NAME,..."},
    {"runs", 'n', 0, G_OPTION_ARG_INT, &o.runs, "Run each this often (3; plans 5, startup 30, replay 1)", "N"},
    {"profile-size", 0, 0, G_OPTION_ARG_FILENAME, &o.profile_size, "Find the workloads' hot functions on another input", "SIZE"},
    {"timeout", 0, 0, G_OPTION_ARG_FILENAME, &o.timeout, "Stop a run after this long (10m)", "DURATION"},
    {"ignore-output", 0, 0, G_OPTION_ARG_NONE, &o.ignore_output, "Check only the exit status of each run", NULL},
    {"format", 0, 0, G_OPTION_ARG_FILENAME, &o.format, "text (default) or json", "NAME"},
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &o.output, "Also save the JSON, for `jitune report`", "FILE"},
    SUITE_OPTIONS(o.suite),
    {0}};
  // clang-format on
  const command_syntax syntax = {
      .operands = SUITE_OPERANDS,
      .summary =
          "Compares plans with -O2, or jitune with other ways to run a program, in repeated\n"
          "runs whose outputs are checked.",
      .example = "jitune eval --plan learned --plan O3 program.c -- input.txt",
      .options = options};
  g_auto(command_line) line = {0};
  mode_id mode = MODE_PLANS;
  if (!command_parse(&syntax, argv, &line, error) ||
      !find_mode(o.mode || !o.variants ? o.mode : modes[MODE_VARIANTS].name, &mode, error))
    return false;
  if (o.runs == G_MININT) o.runs = modes[mode].runs;
  return check_options(&o, mode, error) && perform(&o, mode, &line, error);
}
