#include "bench/child.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <sys/pidfd.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SIGNAL_STATUS = 128 };

typedef int descriptor;
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(descriptor, close, -1)

static GQuark interruption(void) { return g_quark_from_static_string("jitune-interrupted"); }

bool child_was_interrupted(const GError *error) {
  return g_error_matches(error, interruption(), 0);
}

static void set_up_child(void *signal_mask) {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  sigprocmask(SIG_SETMASK, signal_mask, NULL);
}

/* The signals to us are blocked meanwhile, and arrive through `signals`. */
static bool await(GPid pid, int signals, double limit_seconds, child_result *result,
                  GError **error) {
  g_auto(descriptor) process = pidfd_open(pid, 0);
  struct pollfd events[] = {{process, POLLIN, 0}, {signals, POLLIN, 0}};
  int limit_ms = (int)MIN(limit_seconds * 1000, INT_MAX);
  int ready = process < 0 ? -1 : (int)TEMP_FAILURE_RETRY(poll(events, 2, limit_ms));
  int cause = errno, status = 0;
  if (!events[0].revents) kill(-pid, SIGKILL);
  struct rusage usage = {0};
  TEMP_FAILURE_RETRY(wait4(pid, &status, 0, &usage));
  if (ready < 0) return fail(error, "cannot wait for a child process: %s", g_strerror(cause));
  struct signalfd_siginfo received;
  if (read(signals, &received, sizeof received) > 0) {
    g_set_error_literal(error, interruption(), 0, "interrupted");
    return false;
  }
  result->timed_out = ready == 0;
  result->signalled = WIFSIGNALED(status);
  result->status = result->signalled ? SIGNAL_STATUS + WTERMSIG(status) : WEXITSTATUS(status);
  result->memory_mb = (double)usage.ru_maxrss / 1024;
  return true;
}

static bool time_command(const child_command *command, const int streams[3], child_result *result,
                         GError **error) {
  g_auto(GStrv) environment = g_get_environ();
  if (command->cache)
    environment = g_environ_setenv(environment, "XDG_CACHE_HOME", command->cache, TRUE);
  sigset_t stops, usual;
  sigemptyset(&stops);
  sigaddset(&stops, SIGINT);
  sigaddset(&stops, SIGTERM);
  sigprocmask(SIG_BLOCK, &stops, &usual);
  g_auto(descriptor) signals = signalfd(-1, &stops, SFD_CLOEXEC | SFD_NONBLOCK);

  GPid pid = 0;
  gint64 start_us = g_get_monotonic_time();
  bool ran = g_spawn_async_with_fds(command->directory, command->argv, environment,
                                    G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, set_up_child,
                                    &usual, &pid, streams[0], streams[1], streams[2], error) &&
             await(pid, signals, command->limit_seconds, result, error);
  result->wall_ms = (double)(g_get_monotonic_time() - start_us) / 1000;
  sigprocmask(SIG_SETMASK, &usual, NULL);
  return ran;
}

static void read_output(int file, child_result *result) {
  g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
  guchar block[1 << 16];
  for (off_t at = 0, size = 0; (size = pread(file, block, sizeof block, at)) > 0; at += size)
    g_checksum_update(sum, block, size);
  g_strlcpy(result->sha256, g_checksum_get_string(sum), sizeof result->sha256);
}

static void read_errors(int file, child_result *result) {
  size_t room = sizeof result->complaint - 1;
  off_t start = lseek(file, 0, SEEK_END) - (off_t)room;
  ssize_t size = pread(file, result->complaint, room, MAX(start, 0));
  result->complaint[MAX(size, 0)] = 0;
  g_strchomp(result->complaint);
}

static int nameless_file(void) {
  g_autofree char *path = NULL;
  int file = g_file_open_tmp("jitune-XXXXXX", &path, NULL);
  if (file >= 0) unlink(path);
  return file;
}

bool child_run(const child_command *command, child_result *result, GError **error) {
  g_autofree char *path =
      g_canonicalize_filename(command->input ? command->input : "/dev/null", command->directory);
  g_auto(descriptor) input = open(path, O_RDONLY | O_CLOEXEC);
  if (input < 0) return fail(error, "%s: %s", path, g_strerror(errno));
  g_auto(descriptor) output = nameless_file();
  g_auto(descriptor) errors = nameless_file();
  if (output < 0 || errors < 0) return fail(error, "%s: %s", g_get_tmp_dir(), g_strerror(errno));
  if (!time_command(command, (int[]){input, output, errors}, result, error)) return false;
  read_output(output, result);
  read_errors(errors, result);
  return true;
}
