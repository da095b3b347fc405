#include "bench/evaluate.h"

#include "adapt/replay.h"
#include "bench/child.h"
#include "bench/scratch.h"
#include "core/file.h"
#include "core/progress.h"

#include <math.h>
#include <string.h>

/* One case, while it is being evaluated. */
typedef struct {
  const evaluate_options *options;
  const suite_case *c;
  scratch *folder;
  char *native;
  size_t needed_code_bytes; /* by the first run that had no limit */
  char *sha256;             /* the right output; NULL until it is known */
  int status;
} arena;

static void arena_clear(void *pointer) {
  arena *a = pointer;
  scratch_free(a->folder);
  g_free(a->native);
  g_free(a->sha256);
}

static void rule_out(standing *s, verdict v, const char *reason) {
  s->verdict = v;
  s->reason = g_utf8_make_valid(reason, -1);
}

static void rule_out_for_status(standing *s, const char *program, const child_result *result) {
  g_autofree char *name = g_filename_display_basename(program);
  const char *newline = strrchr(result->complaint, '\n');
  const char *last_line = newline ? newline + 1 : result->complaint;
  g_autofree char *reason =
      result->timed_out ? g_strdup_printf("stopped after %.1f s", result->wall_ms / 1000)
                        : g_strdup_printf("%s ended with status %d%s%.200s", name, result->status,
                                          *last_line ? ": " : "", last_line);
  rule_out(s, result->timed_out ? VERDICT_TIMED_OUT : VERDICT_FAILED, reason);
}

/* Passes jitune's own message on, since no later run of the same command would fare better. */
static bool check_accepted(char **argv, const char *jitune, const child_result *result,
                           GError **error) {
  const char *message = strstr(result->complaint, "jitune: ");
  if (result->status != EXIT_JITUNE_FAILED || g_strcmp0(argv[0], jitune) != 0 || !message)
    return true;
  return fail(error, "%.*s%s", (int)(message - result->complaint), result->complaint,
              message + strlen("jitune: "));
}

/* Runs commands in turn. `total` is the last one's result, with the time and memory of all. Rules
 * the contender out unless the last one exits, with whatever status. */
static bool run_commands(const evaluate_options *options, const job *j, GPtrArray *commands,
                         const char *cache, standing *s, child_result *total, GError **error) {
  for (unsigned i = 0; i < commands->len && s->verdict == VERDICT_RIGHT; i++) {
    char **argv = g_ptr_array_index(commands, i);
    g_autofree char *found = g_find_program_in_path(argv[0]);
    if (!found) {
      g_autofree char *reason = g_strdup_printf("%s is not installed", argv[0]);
      rule_out(s, VERDICT_MISSING, reason);
      break;
    }
    bool last = i + 1 == commands->len;
    child_command command = {argv, j->directory, last ? j->input : NULL, cache,
                             options->limit_seconds};
    double earlier_ms = total->wall_ms, earlier_mb = total->memory_mb;
    if (!child_run(&command, total, error) || !check_accepted(argv, options->jitune, total, error))
      return false;
    if (total->signalled || (!last && total->status)) rule_out_for_status(s, argv[0], total);
    total->wall_ms += earlier_ms;
    total->memory_mb = MAX(total->memory_mb, earlier_mb);
  }
  return true;
}

/* Runs the one command that builds something. */
static bool build(const evaluate_options *options, const job *j, GPtrArray *commands, standing *s,
                  GError **error) {
  child_result result = {0};
  if (!run_commands(options, j, commands, NULL, s, &result, error)) return false;
  char **argv = g_ptr_array_index(commands, 0);
  if (s->verdict == VERDICT_RIGHT && result.status) rule_out_for_status(s, argv[0], &result);
  return true;
}

static void judge(arena *a, const child_result *result, standing *s) {
  if (!a->sha256) {
    a->sha256 = g_strdup(result->sha256);
    a->status = result->status;
  }
  if (result->status != a->status)
    rule_out_for_status(s, "it", result);
  else if (!a->options->ignore_output && strcmp(result->sha256, a->sha256) != 0)
    rule_out(s, VERDICT_WRONG,
             a->c->sha256 ? "its checksum is not the suite's"
                          : "it differs from the first run's (if it may, use --ignore-output)");
}

static void read_stats(arena *a, const char *path, sample *measured, standing *s) {
  double load_ms = 0, baseline_ms = 0, needed_bytes = 0;
  double *value = measured->value;
  json_auto_t *stats = json_load_file(path, 0, NULL);
  if (json_unpack(stats, "{s:F,s:F,s:F,s:F,s?F}", "load_ms", &load_ms, "baseline_ms", &baseline_ms,
                  "optimize_ms", &value[METRIC_COMPILE], "guest_ms", &value[METRIC_RUN],
                  "final_code_bytes", &needed_bytes) != 0)
    rule_out(s, VERDICT_FAILED, "it left no statistics: a program must end by exit or return");
  value[METRIC_TOTAL] = load_ms + baseline_ms + value[METRIC_COMPILE] + value[METRIC_RUN];
  value[METRIC_COMPILATIONS] = 0;
  const json_t *made = json_object_get(stats, "compilations");
  for (size_t i = 0; i < json_array_size(made); i++) {
    const json_t *one = json_array_get(made, i);
    value[METRIC_COMPILATIONS] += json_integer_value(json_object_get(one, "level")) > 0 &&
                                  !json_is_true(json_object_get(one, "cached"));
  }
  if (!a->needed_code_bytes) a->needed_code_bytes = (size_t)needed_bytes;
}

/* The job that a contender's profile, trace or cache comes from. */
static const job *earlier_job(const arena *a, const contender *who) {
  const suite *others = who->own_input ? NULL : a->options->profile_suite;
  for (unsigned i = 0; others && i < suite_count(others); i++)
    if (strcmp(suite_case_at(others, i)->label, a->c->label) == 0) return suite_job(others, i);
  return &a->c->job;
}

/* `kind` is "profile" or "trace". */
static char *record_path_new(const arena *a, const job *j, const char *kind) {
  return g_strdup_printf("%s/%s.%s", a->folder, j == &a->c->job ? "own" : "other", kind);
}

static bool record_run(arena *a, const job *j, const char *kind, standing *s, GError **error) {
  g_autofree char *path = record_path_new(a, j, kind);
  if (g_file_test(path, G_FILE_TEST_EXISTS)) return true;
  g_autofree char *option = g_strconcat("--record-", kind, NULL);
  g_autofree char *reason =
      g_strdup_printf("it left no %s: a program must end by exit or return", kind);
  g_autoptr(GPtrArray) commands = recording_commands_new(j, a->options->jitune, option, path);
  child_result result = {0};
  if (!run_commands(a->options, j, commands, NULL, s, &result, error)) return false;
  if (s->verdict == VERDICT_RIGHT && j == &a->c->job && a->sha256) judge(a, &result, s);
  if (s->verdict == VERDICT_RIGHT && !g_file_test(path, G_FILE_TEST_EXISTS))
    rule_out(s, VERDICT_FAILED, reason);
  return true;
}

static bool replay_sample(const arena *a, const contender *who, sample *measured, GError **error) {
  g_autofree char *own_path = record_path_new(a, &a->c->job, "trace");
  g_autofree char *earlier_path = record_path_new(a, earlier_job(a, who), "trace");
  g_autoptr(trace) own = trace_load(own_path, error);
  g_autoptr(trace) loaded = own ? trace_load(earlier_path, error) : NULL;
  if (!loaded) return false;
  g_autoptr(trace) earlier = trace_translate(loaded, own);
  if (!earlier) return fail(error, "%s: its inputs run different programs", a->c->label);
  g_autoptr(eviction) policy = eviction_new(who->eviction, own->functions->len, earlier);
  double share = who->code_share > 0 ? who->code_share : 1;
  replay_result result = replay_trace(own, policy, (size_t)(share * (double)trace_code_bytes(own)));
  measured->value[METRIC_BASELINE_COUNT] = result.baseline_count;
  measured->value[METRIC_COMPILATIONS] = result.compilations;
  return true;
}

static bool run_sample(arena *a, const contender *who, unsigned number, sample *measured,
                       standing *s, GError **error) {
  g_autoptr(scratch) folder = scratch_new(error);
  if (!folder) return false;
  const job *earlier = earlier_job(a, who);
  g_autofree char *stats = g_build_filename(folder, "stats.json", NULL);
  g_autofree char *kept_cache = g_strdup_printf("%s/cache-%u", a->folder, number);
  g_autofree char *profile = record_path_new(a, earlier, "profile");
  g_autofree char *recorded = record_path_new(a, earlier, "trace");
  const char *cache = who->runner == RUNNER_JITUNE_CACHED ? kept_cache : folder;
  run_paths paths = {a->options->jitune,  profile, recorded, a->native, stats, folder,
                     a->needed_code_bytes};
  if (who->runner == RUNNER_JITUNE_SEEDED) {
    g_autoptr(GPtrArray) seeding = contender_commands_new(who, earlier, &paths);
    if (!run_commands(a->options, earlier, seeding, cache, s, &(child_result){0}, error))
      return false;
  }
  g_autoptr(GPtrArray) commands = contender_commands_new(who, &a->c->job, &paths);
  child_result result = {0};
  if (!run_commands(a->options, &a->c->job, commands, cache, s, &result, error)) return false;
  if (s->verdict == VERDICT_RIGHT) judge(a, &result, s);
  if (s->verdict == VERDICT_RIGHT && runner_has_stats(who->runner))
    read_stats(a, stats, measured, s);
  measured->value[METRIC_WALL] = who->compiles_free ? measured->value[METRIC_RUN] : result.wall_ms;
  measured->value[METRIC_MEMORY] = result.memory_mb;
  return true;
}

static bool take_sample(arena *a, const contender *who, unsigned number, standing *s,
                        GError **error) {
  sample measured;
  for (metric m = 0; m < METRIC_COUNT; m++) measured.value[m] = NAN;
  if (!(who->runner == RUNNER_REPLAYED ? replay_sample(a, who, &measured, error)
                                       : run_sample(a, who, number, &measured, s, error)))
    return false;
  g_array_append_val(s->samples, measured);
  return true;
}

/* The untimed work that a contender needs first: a profile, a trace, a native build or a filled
 * cache. */
static bool prepare(arena *a, const contender *who, unsigned number, standing *s, GError **error) {
  if (!contender_accepts(who, a->c)) {
    s->verdict = VERDICT_UNSUITED;
  } else if (who->runner == RUNNER_NATIVE && !a->c->native) {
    g_autoptr(GPtrArray) commands =
        native_build_commands_new(&a->c->job, &(run_paths){.native = a->native});
    return build(a->options, &a->c->job, commands, s, error);
  } else if (who->runner == RUNNER_JITUNE_CACHED) {
    if (!take_sample(a, who, number, s, error)) return false;
    g_array_set_size(s->samples, 0);
  } else if (who->runner == RUNNER_JITUNE_PROFILED) {
    return record_run(a, earlier_job(a, who), "profile", s, error);
  } else if (who->runner == RUNNER_REPLAYED || eviction_needs_trace(who->eviction)) {
    return record_run(a, &a->c->job, "trace", s, error) &&
           record_run(a, earlier_job(a, who), "trace", s, error);
  }
  return true;
}

static bool add_arena(GArray *arenas, const suite_case *c, const evaluate_options *options,
                      GError **error) {
  arena a = {.options = options, .c = c, .folder = scratch_new(error)};
  if (!a.folder) return false;
  a.native = c->native ? g_strdup(c->native) : g_build_filename(a.folder, "native", NULL);
  a.sha256 = g_strdup(c->sha256);
  g_array_append_val(arenas, a);
  return true;
}

/* Each round starts one contender later, so that none always follows the same other one. */
static bool run_round(evaluation *e, GArray *arenas, progress *shown, GError **error) {
  unsigned count = e->contenders->len;
  for (unsigned index = 0; index < arenas->len; index++) {
    arena *a = &g_array_index(arenas, arena, index);
    bool known = a->sha256 != NULL;
    for (unsigned turn = 0; turn < count; turn++) {
      unsigned number = (turn + e->rounds) % count;
      const contender *who = evaluation_contender(e, number);
      standing *s = evaluation_standing(e, index, number);
      progress_update(shown, ((double)e->rounds * arenas->len + index) * count + turn, "%s, %s",
                      a->c->label, who->name);
      if (e->rounds == 0 && !prepare(a, who, number, s, error)) return false;
      if (s->verdict == VERDICT_RIGHT && !take_sample(a, who, number, s, error)) return false;
    }
    if (!known && a->status)
      progress_print(shown, "warning: %s ends with status %d; are its arguments right?",
                     a->c->label, a->status);
  }
  return true;
}

evaluation *evaluate(const suite *s, GArray *contenders, const evaluate_options *options,
                     GError **error) {
  g_autoptr(GArray) arenas = g_array_new(FALSE, FALSE, sizeof(arena));
  g_array_set_clear_func(arenas, arena_clear);
  for (unsigned index = 0; index < suite_count(s); index++)
    if (!add_arena(arenas, suite_case_at(s, index), options, error)) return NULL;

  g_autoptr(evaluation) e = evaluation_new(s, contenders);
  double runs = (double)options->rounds * suite_count(s) * contenders->len;
  g_autoptr(progress) shown = options->quiet ? NULL : progress_new("evaluating", runs);
  GError *cause = NULL;
  while (e->rounds < options->rounds && run_round(e, arenas, shown, &cause)) e->rounds++;
  if (cause && !(child_was_interrupted(cause) && e->rounds)) {
    g_propagate_error(error, cause);
    return NULL;
  }
  if (cause) progress_print(shown, "interrupted after %u of %u rounds", e->rounds, options->rounds);
  g_clear_error(&cause);
  return g_steal_pointer(&e);
}

bool suite_add_hello_world(suite *s, const char *folder, GError **error) {
  static const char source[] = "int puts(const char *);\nint main(void) { puts(\"hello\"); }\n";
  g_autofree char *path = g_build_filename(folder, "hello.c", NULL);
  if (!file_write(path, source, strlen(source), error)) return false;
  g_auto(job) hello = {.name = g_strdup("hello"), .files = g_new0(char *, 2)};
  g_autoptr(GPtrArray) commands =
      bitcode_commands_new(&(job){.files = (char *[]){path, NULL}}, folder, &hello.files[0]);
  standing built = {0};
  bool ran = build(&(evaluate_options){.limit_seconds = 60}, &hello, commands, &built, error);
  g_autofree char *reason = built.reason;
  if (reason) return fail(error, "cannot compile hello world: %s", reason);
  return ran && suite_take_job(s, &hello, error);
}
