#include "cli/shard_options.h"
#include "cli/suite_options.h"
#include "collect/round.h"
#include "collect/shard.h"
#include "core/duration.h"

#include <stdio.h>
#include <string.h>

typedef struct {
  char *output, *search, *budget, *horizon, *interval, *shard, **modifiers;
  int seed, repeats, functions;
  gboolean self_check, print_shards, merge;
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
  if (words->repeats < 1 || words->functions < 1)
    return fail(error, "--repeats and --functions must be at least 1");
  *o = (sweep_options){.session = {.search = {.seed = (uint32_t)words->seed, .list = list},
                                   .repeats = (unsigned)words->repeats,
                                   .most_functions = (unsigned)words->functions,
                                   .self_check = words->self_check}};
  if (!parse_search(words, list, &o->session.search.kind, error)) return false;
  bool classic =
      o->session.search.kind == SEARCH_RANDOM || o->session.search.kind == SEARCH_PROGRESSIVE;
  if (!parse_ms(words->budget, "1m", &o->budget_ms, error) ||
      !parse_ms(words->horizon, "5s", &o->session.search.horizon_ms, error) ||
      !parse_ms(words->interval, classic ? "10ms" : "0.1ms", &o->session.laboratory.interval_ms,
                error))
    return false;
  o->session.laboratory.horizon_ms = o->session.search.horizon_ms;
  return true;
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

static bool self_check(const suite *programs, const sweep_options *options, GError **error) {
  g_autoptr(archive) results = archive_new();
  sweep_summary summary;
  progress *shown = progress_new("collect", options->budget_ms);
  bool ok = sweep_run(programs, options, results, NULL, shown, &summary, error);
  progress_free(shown);
  if (ok) print_self_check(results);
  return ok;
}

static archive_writer *writer_new(const char *path, GError **error) {
  g_autofree char *cpu = sweep_cpu_new();
  return archive_writer_new(path, cpu, error);
}

static bool collect(const suite *programs, const sweep_options *options, const sharding *how,
                    const char *path, GError **error) {
  g_autoptr(archive_writer) writer = writer_new(path, error);
  if (!writer) return false;
  sweep_summary summary;
  progress *shown = progress_new("collect", options->budget_ms);
  bool ok = gather(programs, options, how, writer, shown, &summary, error);
  progress_free(shown);
  if (ok)
    printf("%s%zu experiments (%zu failed), %.0f a minute; %s now holds %u\n",
           summary.interrupted ? "interrupted after " : "", summary.experiments, summary.failed,
           (double)summary.experiments * 60000 / summary.elapsed_ms, path,
           archive_writer_contents(writer)->records->len);
  return ok;
}

static bool print_shards(const suite *programs, const sweep_options *options, const sharding *how,
                         const char *path, GError **error) {
  g_autoptr(archive_writer) writer = writer_new(path, error);
  g_auto(GStrv) commands =
      writer ? gather_commands_new(programs, options, how, writer, error) : NULL;
  if (!commands) return false;
  for (char **command = commands; *command; command++) puts(*command);
  g_autofree char *quoted = g_shell_quote(path);
  fprintf(stderr, "shards to run: %u; then: jitune collect --merge -o %s\n",
          g_strv_length(commands), quoted);
  return true;
}

static bool run_shard(const char *path, const char *word, GError **error) {
  unsigned number = 0;
  if (!shard_number_parse("--shard", word, &number, error)) return false;
  g_autoptr(shard_folder) folder = shard_folder_new(path, error);
  return folder && shard_run(folder, number - 1, error);
}

static bool merge(const char *path, char **others, GError **error) {
  if (!*others && !g_file_test(path, G_FILE_TEST_EXISTS))
    return fail(error, "%s: no such archive, and none to merge into it", path);
  g_autoptr(archive_writer) writer = writer_new(path, error);
  if (!writer) return false;
  const GArray *records = archive_writer_contents(writer)->records;
  unsigned before = records->len, unfinished = 0;
  if (!gather_merge(writer, (const char *const *)others, &unfinished, error)) return false;
  printf("%u new experiments; %s now holds %u\n", records->len - before, path, records->len);
  if (unfinished)
    fprintf(stderr, "warning: unfinished shards: %u; run them, and merge again\n", unfinished);
  return true;
}

static bool check_mode(const collect_words *words, const shard_options *where,
                       const command_line *line, GError **error) {
  if (words->self_check + words->print_shards + words->merge + (words->shard != NULL) > 1)
    return fail(error, "give only one of --self-check, --print-shards, --shard and --merge");
  if (where->executor && (words->print_shards || words->self_check))
    return fail(error, "--executor goes with neither --print-shards nor --self-check");
  if (words->shard && line->operands[0])
    return fail(error, "--shard runs a part of a sweep that is set up already, and takes no "
                       "program; --shards splits a sweep");
  return words->output || words->self_check || fail(error, "name the archive with -o FILE");
}

bool command_collect(char **argv, GError **error) {
  g_auto(suite_options) which = {0};
  g_auto(shard_options) where = {0};
  collect_words words = {.seed = 1, .repeats = 3, .functions = 200};
  const GOptionEntry options[] = {
      {"output", 'o', 0, G_OPTION_ARG_FILENAME, &words.output, "The archive to make or continue",
       "FILE"},
      {"search", 0, 0, G_OPTION_ARG_FILENAME, &words.search,
       "similar (the default), feedback, greedy, random, progressive or list", "KIND"},
      {"modifiers", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &words.modifiers,
       "Try these on every function", "0xHEX,..."},
      {"budget", 0, 0, G_OPTION_ARG_FILENAME, &words.budget, "How long to go on (1m)", "DURATION"},
      {"seed", 0, 0, G_OPTION_ARG_INT, &words.seed, "Of the search (1)", "N"},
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
      SHARD_OPTIONS(where),
      {"print-shards", 0, 0, G_OPTION_ARG_NONE, &words.print_shards,
       "Only print a command for each unfinished shard, as for GNU parallel", NULL},
      {"shard", 0, 0, G_OPTION_ARG_FILENAME, &words.shard,
       "Run or resume one shard of the archive's sweep", "N"},
      {"merge", 0, 0, G_OPTION_ARG_NONE, &words.merge,
       "Only add the archive's shards to it, and any archives given as FILE...", NULL},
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
  if (!command_parse(&syntax, argv, &line, error) || !check_mode(&words, &where, &line, error))
    return false;
  if (words.shard) return run_shard(words.output, words.shard, error);
  if (words.merge) return merge(words.output, line.operands, error);
  if (!parse_options(&words, list, &parsed, error) || !shard_options_parse(&where, &parsed, error))
    return false;
  g_autoptr(suite) programs = suite_from_options(&which, &line, error);
  if (!programs) return false;
  if (words.self_check) return self_check(programs, &parsed, error);
  return (words.print_shards ? print_shards : collect)(programs, &parsed, &where.sharding,
                                                       words.output, error);
}
