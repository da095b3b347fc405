#include "cli/suite_options.h"
#include "collect/round.h"
#include "collect/sweep.h"
#include "core/duration.h"

#include <stdio.h>
#include <string.h>

typedef struct {
  char *output, *search, *budget, *horizon, *interval, **modifiers;
  int seed, jobs, repeats, functions;
  gboolean self_check;
} collect_words;

static bool parse_search(const collect_words *words, GArray *list, search_kind *kind,
                         GError **error) {
  g_auto(GStrv) items = option_items_new(words->modifiers);
  for (char **item = items; item && *item; item++) {
    modifier m = 0;
    if (!modifier_parse(*item, &m, error)) return false;
    g_array_append_val(list, m);
  }
  const char *name =
      words->search ? words->search : search_name(list->len ? SEARCH_LIST : SEARCH_SIMILAR);
  for (*kind = 0; *kind < SEARCH_COUNT; ++*kind)
    if (strcmp(name, search_name(*kind)) == 0)
      return (*kind == SEARCH_LIST) == (list->len > 0) ||
             fail(error, "--search list and --modifiers go together");
  return fail(error,
              "unknown search '%s': use similar, feedback, greedy, random, progressive or list",
              name);
}

static bool parse_ms(const char *text, const char *otherwise, double *ms, GError **error) {
  double seconds = 0;
  if (!duration_parse(text ? text : otherwise, &seconds, error)) return false;
  *ms = seconds * 1000;
  return true;
}

static bool parse_options(const collect_words *words, GArray *list, sweep_options *o,
                          GError **error) {
  if (words->jobs < 1 || words->repeats < 1 || words->functions < 1)
    return fail(error, "--jobs, --repeats and --functions must be at least 1");
  *o = (sweep_options){.session = {.search = {.seed = (uint32_t)words->seed, .list = list},
                                   .repeats = (unsigned)words->repeats,
                                   .most_functions = (unsigned)words->functions,
                                   .self_check = words->self_check},
                       .jobs = (unsigned)words->jobs};
  if (!parse_search(words, list, &o->session.search.kind, error)) return false;
  bool classic =
      o->session.search.kind == SEARCH_RANDOM || o->session.search.kind == SEARCH_PROGRESSIVE;
  if (!parse_ms(words->budget, "1m", &o->budget_ms, error) ||
      !parse_ms(words->horizon, "5s", &o->session.search.horizon_ms, error) ||
      !parse_ms(words->interval, classic ? "10ms" : "0.1ms", &o->session.laboratory.interval_ms,
                error))
    return false;
  o->session.laboratory.horizon_ms = o->session.search.horizon_ms;
  return words->output || words->self_check || fail(error, "name the archive with -o FILE");
}

static void print_self_check(const archive *results) {
  static const double LEAST_SHARE = 0.01;
  printf("%-14s %-32s %6s %10s %6d%% slower\n", "program", "function", "share", "identical",
         ROUND_PLANTED_PERCENT);
  for (size_t i = 0; i + 1 < results->records->len; i += 2) {
    const record *same = archive_record(results, i), *planted = same + 1;
    double share = (double)same->reference_total_ns / (double)same->program_ns;
    if (share >= LEAST_SHARE && record_is_measured(same) && record_is_measured(planted))
      printf("%-14s %-32s %5.1f%% %10.3f %14.3f\n", archive_string(results, same->program),
             archive_string(results, same->function), 100 * share, record_slowdown(same),
             record_slowdown(planted));
  }
}

static bool collect(const suite *programs, const sweep_options *options, const char *path,
                    GError **error) {
  g_autofree char *cpu = sweep_cpu_new();
  g_autoptr(archive) scratch = archive_new();
  g_autoptr(archive_writer) writer = NULL;
  if (!options->session.self_check && !(writer = archive_writer_new(path, cpu, error)))
    return false;
  archive *results = writer ? archive_writer_contents(writer) : scratch;
  sweep_summary summary;
  progress *shown = progress_new("collect", options->budget_ms);
  bool ok = sweep_run(programs, options, results, writer, shown, &summary, error);
  progress_free(shown);
  if (ok && !writer) print_self_check(results);
  if (ok && writer)
    printf("%s%zu experiments (%zu failed), %.0f a minute; %s now holds %u\n",
           summary.interrupted ? "interrupted after " : "", summary.experiments, summary.failed,
           (double)summary.experiments * 60000 / summary.elapsed_ms, path, results->records->len);
  return ok;
}

bool command_collect(char **argv, GError **error) {
  g_auto(suite_options) which = {0};
  collect_words words = {.seed = 1, .jobs = 1, .repeats = 3, .functions = 200};
  const GOptionEntry options[] = {
      {"output", 'o', 0, G_OPTION_ARG_FILENAME, &words.output, "The archive to make or continue",
       "FILE"},
      {"search", 0, 0, G_OPTION_ARG_FILENAME, &words.search,
       "similar (the default), feedback, greedy, random, progressive or list", "KIND"},
      {"modifiers", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &words.modifiers,
       "Try these on every function", "0xHEX,..."},
      {"budget", 0, 0, G_OPTION_ARG_FILENAME, &words.budget, "How long to go on (1m)", "DURATION"},
      {"seed", 0, 0, G_OPTION_ARG_INT, &words.seed, "Of the search (1)", "N"},
      {"jobs", 'j', 0, G_OPTION_ARG_INT, &words.jobs, "Programs at a time (1)", "N"},
      {"repeats", 0, 0, G_OPTION_ARG_INT, &words.repeats,
       "Times that each measurement is made; the fastest counts (3)", "N"},
      {"functions", 0, 0, G_OPTION_ARG_INT, &words.functions,
       "Experiment on this many of a program's hottest (200)", "N"},
      {"horizon", 0, 0, G_OPTION_ARG_FILENAME, &words.horizon,
       "The length of run to optimise for (5s)", "DURATION"},
      {"interval", 0, 0, G_OPTION_ARG_FILENAME, &words.interval,
       "A function's time between changes of modifier (0.1ms; random and progressive: 10ms)",
       "DURATION"},
      {"self-check", 0, 0, G_OPTION_ARG_NONE, &words.self_check,
       "Only show how well identical and slowed code are told apart", NULL},
      SUITE_OPTIONS(which),
      {0}};
  const command_syntax syntax = {
      .operands = SUITE_OPERANDS,
      .summary =
          "Times a program's hot functions under many modifiers, beside -O2, into an archive.",
      .example = "jitune collect --budget 5m -o app.archive app.c -- input.txt",
      .options = options};
  g_auto(command_line) line = {0};
  g_autoptr(GArray) list = g_array_new(FALSE, FALSE, sizeof(modifier));
  sweep_options parsed;
  if (!command_parse(&syntax, argv, &line, error) || !parse_options(&words, list, &parsed, error))
    return false;
  g_autoptr(suite) programs = suite_from_options(&which, &line, error);
  return programs && collect(programs, &parsed, words.output, error);
}
