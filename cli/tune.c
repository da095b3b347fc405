#include "cli/shard_options.h"
#include "cli/suite_options.h"
#include "cli/tune_report.h"
#include "core/duration.h"
#include "tune/sweep_place.h"

#include <string.h>

typedef struct {
  suite_options suite;
  shard_options where;
  char *output, *model, *objective, *budget, *horizon, *timeout, *command, *build, *score;
  int seed, rounds, runs;
  gboolean passes_only, ignore_output;
} tune_words;

static void tune_words_clear(tune_words *w) {
  suite_options_clear(&w->suite);
  shard_options_clear(&w->where);
  char *texts[] = {w->output,  w->model,   w->objective, w->budget, w->horizon,
                   w->timeout, w->command, w->build,     w->score};
  for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) g_free(texts[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(tune_words, tune_words_clear)

/* Leaves the time 0 without a text. */
static bool parse_ms(const char *text, double *ms, GError **error) {
  double seconds = 0;
  bool parsed = !text || duration_parse(text, &seconds, error);
  *ms = seconds * 1000;
  return parsed;
}

static bool parse_command(const tune_words *w, const command_line *line, tune_options *o,
                          GError **error) {
  if (line->operands[0] || line->arguments[0] || w->suite.suites || w->objective || w->horizon)
    return fail(error, "--command takes no program, --suite, --objective or --horizon");
  o->objective = OBJECTIVE_COMMAND;
  o->command = (command_options){w->command, w->build, SCORE_TIME, w->passes_only};
  for (; o->command.score < SCORE_COUNT; o->command.score++)
    if (!w->score || strcmp(w->score, score_name(o->command.score)) == 0) return true;
  return fail(error, "unknown score '%s': use time, lower or higher", w->score);
}

static bool parse_objective(const tune_words *w, tune_options *o, GError **error) {
  if (w->build || w->score || w->passes_only)
    return fail(error, "--build, --score and --passes-only go with --command");
  o->objective = g_strcmp0(w->objective, "speed") == 0 ? OBJECTIVE_SPEED : OBJECTIVE_TOTAL;
  return !w->objective || o->objective == OBJECTIVE_SPEED || strcmp(w->objective, "total") == 0 ||
         fail(error, "unknown objective '%s': use total or speed", w->objective);
}

static bool parse_words(const tune_words *w, const command_line *line, tune_options *o,
                        GError **error) {
  if (!w->output) return fail(error, "name the model to write with -o FILE");
  if (w->runs < 2) return fail(error, "--runs must be at least 2");
  if (w->rounds < 0) return fail(error, "--rounds must be at least 1");
  *o = (tune_options){.output = w->output,
                      .model = w->model,
                      .most_rounds = (unsigned)w->rounds,
                      .most_runs = (unsigned)w->runs,
                      .seed = (uint32_t)w->seed,
                      .ignore_output = w->ignore_output};
  if (!(w->command ? parse_command(w, line, o, error) : parse_objective(w, o, error))) return false;
  const shard_options *where = &w->where;
  if (o->objective != OBJECTIVE_TOTAL &&
      (where->jobs || where->shards || where->executor || where->sbatch))
    return fail(error, "-j, --shards and --executor go with --objective total");
  if (o->objective == OBJECTIVE_TOTAL && w->rounds)
    return fail(error, "--rounds goes with --objective speed or --command");
  return parse_ms(w->budget ? w->budget : "5m", &o->budget_ms, error) &&
         parse_ms(w->horizon, &o->horizon_ms, error) && parse_ms(w->timeout, &o->timeout_ms, error);
}

static bool perform(tune_words *w, command_line *line, GError **error) {
  tune_options o;
  sweep_options sweep = {0};
  if (!parse_words(w, line, &o, error) || !shard_options_parse(&w->where, &sweep, error))
    return false;
  struct sweep_place place = {w->where.sharding, sweep.jobs};
  g_autoptr(suite) programs = w->command ? suite_new() : suite_from_options(&w->suite, line, error);
  g_autofree char *jitune = programs ? g_file_read_link("/proc/self/exe", error) : NULL;
  o.programs = programs;
  o.place = &place;
  o.jitune = jitune;
  g_auto(tune_report) report = {0};
  if (!jitune || !tune(&o, &report, error)) return false;
  tune_report_print(&o, &report);
  return true;
}

bool command_tune(char **argv, GError **error) {
  g_auto(tune_words) w = {.seed = 1, .runs = 40};
  // clang-format off
  const GOptionEntry options[] = {
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &w.output, "The model to write, or to improve", "FILE"},
    {"budget", 0, 0, G_OPTION_ARG_FILENAME, &w.budget, "For the whole command (5m)", "DURATION"},
    {"objective", 0, 0, G_OPTION_ARG_FILENAME, &w.objective, "total (compile and run time, the default) or speed (run time)", "NAME"},
    {"model", 0, 0, G_OPTION_ARG_FILENAME, &w.model, "Start from this model", "FILE"},
    {"command", 0, 0, G_OPTION_ARG_FILENAME, &w.command, "Tune this shell command, which gets $JITUNE_PASSES, $JITUNE_OPT_OPTIONS and $JITUNE_LLC_OPTIONS", "CMD"},
    {"build", 0, 0, G_OPTION_ARG_FILENAME, &w.build, "Run this before it each time, untimed", "CMD"},
    {"score", 0, 0, G_OPTION_ARG_FILENAME, &w.score, "Its time (default), or the last number that it prints: lower or higher is better", "NAME"},
    {"passes-only", 0, 0, G_OPTION_ARG_NONE, &w.passes_only, "It uses nothing but $JITUNE_PASSES", NULL},
    {"horizon", 0, 0, G_OPTION_ARG_FILENAME, &w.horizon, "The length of run to optimise for (that of the input, at least 1s)", "DURATION"},
    {"rounds", 0, 0, G_OPTION_ARG_INT, &w.rounds, "With speed or a command, stop searching after so many", "N"},
    {"runs", 'n', 0, G_OPTION_ARG_INT, &w.runs, "The most runs of each model to confirm with (40)", "N"},
    {"timeout", 0, 0, G_OPTION_ARG_FILENAME, &w.timeout, "A command or confirming run hangs after this long (ten times the first, and 3s)", "DURATION"},
    {"ignore-output", 0, 0, G_OPTION_ARG_NONE, &w.ignore_output, "The output differs from run to run", NULL},
    {"seed", 0, 0, G_OPTION_ARG_INT, &w.seed, "Of the search (1)", "N"},
    SHARD_OPTIONS(w.where),
    SUITE_OPTIONS(w.suite),
    {0}};
  // clang-format on
  const command_syntax syntax = {
      .operands = SUITE_OPERANDS,
      .summary = "Searches for better plans for your program, confirms them on fresh runs, and\n"
                 "writes a model. Ctrl-C keeps the best so far, and the same command goes on.",
      .example = "jitune tune app.c --budget 5m -o app.model -- input.txt",
      .options = options};
  g_auto(command_line) line = {0};
  return command_parse(&syntax, argv, &line, error) && perform(&w, &line, error);
}
