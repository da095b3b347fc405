#include "runtime/load/frontend.h"

#include "core/file.h"
#include "runtime/load/source_cache.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* clang's outputs are files in memory, so that it never waits for us to read. */
enum { BITCODE, MESSAGES, DEPENDENCIES, OUTPUT_COUNT };

typedef struct {
  input *source;
  char **command;
  gint64 started_us;
  GPid pid;
  int outputs[OUTPUT_COUNT];
} clang_run;

void input_free(void *i) {
  input *in = i;
  g_free(in->path);
  g_free(in->directory);
  g_strfreev(in->flags);
  g_clear_pointer(&in->ir, g_bytes_unref);
  g_free(in);
}

bool frontend_handles(const char *path) {
  static const char *const suffixes[] = {".c", ".i", ".cpp", ".cc", ".cxx", ".c++", ".C", ".ii"};
  for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++)
    if (g_str_has_suffix(path, suffixes[i])) return true;
  return false;
}

static char **command_new(const input *source) {
  g_autoptr(GStrvBuilder) words = g_strv_builder_new();
  /* Older C that gcc still builds is an error to clang by default. */
  g_strv_builder_add_many(words, JITUNE_CLANG, "-w", "-Wno-implicit-function-declaration",
                          "-Wno-implicit-int", "-Wno-int-conversion", "-Wno-return-mismatch",
                          "-Wno-incompatible-pointer-types", NULL);
  g_strv_builder_addv(words, (const char **)source->flags);
  g_strv_builder_add_many(words, "-O2", "-Xclang", "-disable-llvm-passes", "-emit-llvm", "-c", "-o",
                          "-", "-MD", "-MT", "ir", source->path, NULL);
  return g_strv_builder_end(words);
}

/* Above the standard descriptors, which may be closed. */
static int output_new(void) {
  int low = memfd_create("clang", MFD_CLOEXEC);
  int high = fcntl(low, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  close(low);
  return high;
}

static bool start(clang_run *run, GError **error) {
  for (int i = 0; i < OUTPUT_COUNT; i++) run->outputs[i] = output_new();
  g_autofree char *rule =
      g_strdup_printf("-MF/proc/%d/fd/%d", getpid(), run->outputs[DEPENDENCIES]);
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_strv_builder_addv(builder, (const char **)run->command);
  g_strv_builder_add(builder, rule);
  g_auto(GStrv) words = g_strv_builder_end(builder);
  return g_spawn_async_with_fds(
      run->source->directory, words, NULL,
      G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_LEAVE_DESCRIPTORS_OPEN | G_SPAWN_CHILD_INHERITS_STDIN,
      NULL, NULL, &run->pid, -1, run->outputs[BITCODE], run->outputs[MESSAGES], error);
}

static GBytes *read_output(const clang_run *run, int which) {
  g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", run->outputs[which]);
  GBytes *bytes = file_read(path, NULL);
  return bytes ? bytes : g_bytes_new_static("", 0);
}

static bool finish(clang_run *run, const char *cache_folder, GError **error) {
  int status = 0;
  while (waitpid(run->pid, &status, 0) < 0 && errno == EINTR) continue;
  run->source->ir = read_output(run, BITCODE);
  if (status != 0 || !g_bytes_get_size(run->source->ir)) {
    g_autoptr(GBytes) messages = read_output(run, MESSAGES);
    g_autofree char *text = g_strchomp(g_strdup(g_bytes_get_data(messages, NULL)));
    return fail(error, "%s: clang refuses it:\n%s", run->source->path, text);
  }
  g_autoptr(GBytes) rule = read_output(run, DEPENDENCIES);
  if (cache_folder)
    source_cache_store(cache_folder, run->source, run->command, g_bytes_get_data(rule, NULL),
                       run->started_us);
  return true;
}

static void clang_run_free(clang_run *run) {
  for (int i = 0; i < OUTPUT_COUNT; i++)
    if (run->outputs[i] >= 0) close(run->outputs[i]);
  g_strfreev(run->command);
  g_free(run);
}

bool frontend_compile(GPtrArray *inputs, const char *cache_folder, GError **error) {
  GQueue running = G_QUEUE_INIT;
  bool ok = true;
  for (unsigned next = 0; (ok && next < inputs->len) || running.length;) {
    if (!ok || next == inputs->len || running.length == g_get_num_processors()) {
      clang_run *oldest = g_queue_pop_head(&running);
      ok = finish(oldest, cache_folder, ok ? error : NULL) && ok;
      clang_run_free(oldest);
      continue;
    }
    input *source = inputs->pdata[next++];
    if (source->ir) continue;
    clang_run *run = g_new(clang_run, 1);
    *run = (clang_run){source, command_new(source), g_get_real_time(), 0, {-1, -1, -1}};
    if (cache_folder) source->ir = source_cache_load(cache_folder, source, run->command);
    if (!source->ir) ok = start(run, error);
    if (source->ir || !ok)
      clang_run_free(run);
    else
      g_queue_push_tail(&running, run);
  }
  return ok;
}

GBytes *frontend_merge_objects(const GPtrArray *paths, const GPtrArray *wanted, GError **error) {
  g_autoptr(GStrvBuilder) words = g_strv_builder_new();
  /* ORC links an object when one of its global symbols is looked up. */
  g_strv_builder_add_many(words, JITUNE_CLANG, "-w", "-r", "-nostdlib", "-fuse-ld=lld", "-o", "-",
                          "-Wl,--strip-debug,--force-group-allocation,--defsym=jt.objects=1", NULL);
  for (unsigned i = 0; i < wanted->len; i++)
    g_strv_builder_add_many(words, "-u", wanted->pdata[i], NULL);
  for (unsigned i = 0; i < paths->len; i++) g_strv_builder_add(words, paths->pdata[i]);
  input merged = {.path = paths->len == 1 ? paths->pdata[0] : "the object files"};
  clang_run *run = g_new(clang_run, 1);
  *run = (clang_run){&merged, g_strv_builder_end(words), 0, 0, {-1, -1, -1}};
  if (!start(run, error) || !finish(run, NULL, error)) g_clear_pointer(&merged.ir, g_bytes_unref);
  clang_run_free(run);
  return merged.ir;
}
