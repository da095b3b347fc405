#include "runtime/run.h"

#include "core/file.h"
#include "core/profile.h"
#include "runtime/clock.h"
#include "runtime/crash_guard.h"
#include "runtime/guest/backtrace.h"
#include "runtime/guest/start.h"
#include "runtime/limit/code_limit.h"
#include "runtime/server.h"
#include "runtime/tier/profiles.h"
#include "runtime/tier/tierings.h"
#include "runtime/watch/sampler.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static bool is_under_debugger(void) {
  g_autoptr(GBytes) status = file_read("/proc/self/status", NULL);
  const char *field = status ? strstr(g_bytes_get_data(status, NULL), "TracerPid:") : NULL;
  guint64 tracer = field ? g_ascii_strtoull(field + strlen("TracerPid:"), NULL, 10) : 0;
  if (!tracer) return false;
  g_autofree char *path = g_strdup_printf("/proc/%lu/comm", tracer);
  g_autoptr(GBytes) name = file_read(path, NULL);
  return name && strstr(g_bytes_get_data(name, NULL), "gdb");
}

/* Better to refuse now than to lose the result of a long run. */
static bool check_writable(const char *path, GError **error) {
  if (!path) return true;
  if (g_file_test(path, G_FILE_TEST_IS_DIR)) return fail(error, "%s: is a folder", path);
  g_autofree char *folder = g_path_get_dirname(path);
  if (access(path, W_OK) == 0 || (errno == ENOENT && access(folder, W_OK) == 0)) return true;
  return fail(error, "%s: %s", path, g_strerror(errno));
}

static bool is_baseline_only(const run_options *o) {
  return o->user_plan && plan_is_baseline(o->user_plan);
}

static bool moves_up_by_itself(const run_options *o) {
  return !o->stress && !o->profile && !o->record_trace && !is_baseline_only(o);
}

static bool check_options(const run_options *o, GError **error) {
  if (o->stress && o->profile) return fail(error, "--stress and --profile exclude each other");
  if (o->record_profile && !moves_up_by_itself(o))
    return fail(error, "--record-profile needs a run that moves up by itself: not --stress, "
                       "--profile, --record-trace or --plan O0");
  if (o->record_trace && (o->stress || o->profile || o->code_limit))
    return fail(error,
                "--record-trace keeps to the baseline: drop --stress, --profile and --code-limit");
  if (o->code_limit && o->profile)
    return fail(error,
                "--code-limit and --profile exclude each other: evicted code could not come back");
  if (eviction_needs_trace(o->eviction) != (o->trace != NULL))
    return fail(error, "--trace goes with --evict offline or future; --record-trace makes one");
  if (o->rule.trigger->samples_at_once && !sampler_is_allowed())
    return fail(error, "--trigger %s needs perf_event_open: %s", o->rule.trigger->name,
                g_strerror(errno));
  return check_writable(o->stats, error) && check_writable(o->record_profile, error) &&
         check_writable(o->record_trace, error);
}

static bool limit_code(engine *e, const run_options *o, const heat_map *map, GError **error) {
  trace *ours = NULL;
  if (o->trace) {
    g_autoptr(trace) recorded = trace_load(o->trace, error);
    g_autoptr(trace) empty = profiles_empty_trace_new(e);
    if (!recorded) return false;
    if (!(ours = trace_translate(recorded, empty)))
      return fail(error, "%s: the trace names no function of %s", o->trace, e->program->file);
  }
  code_limit_start(e, o->code_limit, o->eviction, ours, map);
  return true;
}

static tiering *tiering_new(engine *e, const run_options *o, GVariant *profile, GError **error) {
  /* A burst would put its own counts into a recorded profile. */
  heat_map *map = heat_map_new(e, &o->rule, !o->ignores_phases && !o->record_profile);
  if (o->code_limit && !limit_code(e, o, map, error)) return NULL;
  if (o->stress) return tiering_stress_new(o->stress_seed);
  if (o->record_trace) return tiering_tracing_new(e);
  if (is_baseline_only(o)) return tiering_replay_new(e, NULL, error);
  if (profile) {
    tiering *replay = tiering_replay_new(e, profile, error);
    if (!replay) g_prefix_error(error, "%s: ", o->profile);
    return replay;
  }
  /* A recorded profile describes this run alone. */
  bool cached = !o->record_profile && !e->program->debug_info && e->policy->identity;
  return tiering_adaptive_new(map, cached ? e->options.sources.cache_folder : NULL);
}

static const char **function_names_new(const engine *e) {
  const char **names = g_new(const char *, e->program->function_count);
  for (uint32_t f = 0; f < e->program->function_count; f++) names[f] = engine_function_name(e, f);
  return names;
}

bool run_job(const job *j, const run_options *o, GError **error) {
  g_autoptr(GVariant) profile = o->profile ? sealed_load(&profile_format, o->profile, error) : NULL;
  if ((o->profile && !profile) || !check_options(o, error)) return false;
  crash_guard_raise(crash_print);
  engine_options loading = {
      .sources = {o->no_cache ? NULL : cache_folder_new(), o->debug || is_under_debugger()},
      .perf_map = o->perf_map,
      .charges_cycles = o->rule.trigger->charges_cycles,
      .logs_all = o->stats};
  /* Half of the seeds test each of the two baseline compilers. */
  loading.llvm_baseline = o->stress && o->stress_seed % 2 == 0;
  engine *e = engine_open(j, &loading, o->policy, error);
  if (!e) return false;
  if (o->user_plan && o->user_plan->passes &&
      !compiler_check_plan(e->compiler, o->user_plan, error)) {
    g_prefix_error(error, "--plan passes=%s: ", o->user_plan->passes);
    return false;
  }
  tiering *t = tiering_new(e, o, profile, error);
  crash_guard_lower();
  if (o->rule.trigger->prepare) o->rule.trigger->prepare();
  server_outputs outputs = {.stats = o->stats,
                            .record = o->record_trace ? o->record_trace : o->record_profile,
                            .record_format = o->record_trace ? &trace_format : &profile_format,
                            .prints = o->policy_prints,
                            .reads_stacks = o->code_limit || o->record_trace};
  if (!t || !server_start(e, t, &outputs, error)) return false;
  if (o->backtrace) backtrace_on_crash(function_names_new(e));
  guest_start(&e->image, j->files[0], j->arguments, server_finish);
}
