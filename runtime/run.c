#include "runtime/run.h"

#include "core/file.h"
#include "core/profile.h"
#include "runtime/clock.h"
#include "runtime/crash_guard.h"
#include "runtime/guest/backtrace.h"
#include "runtime/guest/start.h"
#include "runtime/server.h"
#include "runtime/tier/tierings.h"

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

static bool check_options(const run_options *o, GError **error) {
  bool baseline_only = o->user_plan && plan_is_baseline(o->user_plan);
  if (o->stress && o->profile) return fail(error, "--stress and --profile exclude each other");
  if (o->record_profile && (o->stress || o->profile || baseline_only))
    return fail(error, "--record-profile needs a run that moves up by itself: not --stress, "
                       "--profile or --plan O0");
  return check_writable(o->stats, error) && check_writable(o->record_profile, error);
}

static tiering *tiering_new(engine *e, const run_options *o, GVariant *profile, GError **error) {
  if (o->stress) return tiering_stress_new(o->stress_seed);
  if (o->user_plan && plan_is_baseline(o->user_plan)) return tiering_replay_new(e, NULL, error);
  if (profile) {
    tiering *replay = tiering_replay_new(e, profile, error);
    if (!replay) g_prefix_error(error, "%s: ", o->profile);
    return replay;
  }
  /* A recorded profile describes this run alone. */
  bool cached = !o->record_profile && !e->program->debug_info && e->policy->identity;
  return tiering_adaptive_new(e, cached ? e->options.sources.cache_folder : NULL);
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
      {o->no_cache ? NULL : cache_folder_new(), o->debug || is_under_debugger()},
      o->perf_map,
      false};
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
  server_outputs outputs = {o->stats, o->record_profile, o->policy_prints};
  if (!t || !server_start(e, t, &outputs, error)) return false;
  if (o->backtrace) backtrace_on_crash(function_names_new(e));
  guest_start(&e->image, j->files[0], j->arguments, server_finish);
}
