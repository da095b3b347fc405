#include "runtime/server.h"

#include "runtime/clock.h"
#include "runtime/crash_guard.h"
#include "runtime/stats.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/shm.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static const double GUEST_CHECK_MS = 100;
static const rlim_t STACK_BYTES = 120 << 20; /* LLVM recurses; the kernel leaves a gap of 128 MB */

/* For server_finish, which exit handlers call without context. */
static struct {
  pid_t guest, server;
} run;

/* Such as /dev/stderr or /dev/fd/3. */
static bool names_descriptor(const char *path) {
  return path && (g_str_has_prefix(path, "/dev/") || g_str_has_prefix(path, "/proc/"));
}

static void detach(const server_outputs *outputs) {
  prctl(PR_SET_NAME, "jitune-compile");
  signal(SIGCHLD, SIG_DFL);
  struct rlimit stack;
  getrlimit(RLIMIT_STACK, &stack);
  stack.rlim_cur = MAX(stack.rlim_cur, MIN(STACK_BYTES, stack.rlim_max));
  setrlimit(RLIMIT_STACK, &stack);
  /* A pipe that the guest closes must really close. */
  if (names_descriptor(outputs->stats) || names_descriptor(outputs->record) || outputs->prints)
    return;
  close_range(0, ~0U, 0);
  int nowhere = open("/dev/null", O_RDWR);
  if (nowhere < 0) return;
  dup2(nowhere, STDOUT_FILENO);
  dup2(nowhere, STDERR_FILENO);
}

static bool write_outputs(engine *e, tiering *t, const server_outputs *outputs, double load_ms,
                          GError **error) {
  workers_stop(e->workers);
  GVariant *record = t->finish ? t->finish(t, e, outputs->record) : NULL;
  if (record && !sealed_save(outputs->record_format, record, outputs->record, error)) return false;
  double guest_ms = (double)the_channel()->guest_cpu_ns / 1e6 - load_ms;
  return !outputs->stats || stats_write(e, load_ms, guest_ms, outputs->stats, error);
}

static _Noreturn void serve(engine *e, tiering *t, const server_outputs *outputs, double load_ms) {
  channel_claim();
  crash_guard_raise(channel_fail);
  crash_guard_blame(e->program->file, NULL);
  detach(outputs);
  for (double checked_ms = wall_ms();;) {
    if (engine_serve(e, t, GUEST_CHECK_MS)) {
      g_autoptr(GError) error = NULL;
      if (!write_outputs(e, t, outputs, load_ms, &error)) {
        channel_fail("cannot write", NULL, error->message);
        _exit(EXIT_JITUNE_FAILED);
      }
      the_channel()->state = engine_guests(e) > 1 ? COMPILER_STAYING : COMPILER_LEAVING;
      channel_announce();
      if (the_channel()->state == COMPILER_LEAVING) _exit(0);
    }
    if (wall_ms() - checked_ms < GUEST_CHECK_MS) continue;
    if (!engine_guests(e)) _exit(0);
    checked_ms = wall_ms();
  }
}

/* A fork that wait() overlooks: one with no exit signal. A debugger takes its breakpoints only out
 * of a true fork, so under one it is a grandchild. */
static pid_t fork_unseen(bool debugged) {
  if (!debugged) return (pid_t)syscall(SYS_clone, CLONE_UNTRACED, NULL, NULL, NULL, NULL);
  pid_t child = fork();
  if (child == 0 && (child = fork()) != 0) _exit(child < 0 ? errno : 0);
  int status = 0;
  if (child > 0) waitpid(child, &status, 0);
  if (status) errno = WEXITSTATUS(status);
  return status ? -1 : child;
}

bool server_start(engine *e, tiering *t, const server_outputs *outputs, GError **error) {
  /* The kernel counts a segment's users across fork, exec and any death, and it takes no
   * descriptor. */
  int presence = e->presence = shmget(IPC_PRIVATE, 1, S_IRUSR);
  const void *attached = shmat(presence, NULL, SHM_RDONLY);
  if (presence < 0 || shmctl(presence, IPC_RMID, NULL) != 0)
    return fail(error, "cannot make a shared memory segment: %s", g_strerror(errno));
  sigset_t all, before;
  sigfillset(&all);
  sigprocmask(SIG_SETMASK, &all, &before);
  double load_ms = cpu_ms() + children_cpu_ms();
  run.guest = getpid();
  run.server = fork_unseen(e->program->debug_info);
  if (run.server == 0) {
    shmdt(attached);
    serve(e, t, outputs, load_ms);
  }
  int cause = errno;
  /* Yama lets only a process's ancestors read its stacks, unless it names another. */
  if (outputs->reads_stacks) prctl(PR_SET_PTRACER, run.server);
  sigprocmask(SIG_SETMASK, &before, NULL);
  return run.server > 0 ||
         fail(error, "cannot start the compiler's process: %s", g_strerror(cause));
}

void server_finish(void) {
  static atomic_flag begun = ATOMIC_FLAG_INIT;
  channel *c = the_channel();
  if (getpid() != run.guest || atomic_flag_test_and_set(&begun) || c->state != COMPILER_SERVING)
    return;
  /* A handler that ran from here on could find no compiler. */
  sigset_t all;
  sigfillset(&all);
  sigprocmask(SIG_SETMASK, &all, NULL);
  c->guest_cpu_ns = (uint64_t)((process_cpu_ms() + children_cpu_ms()) * 1e6);
  channel_request(REQUEST_FINISH, 0);
  channel_await(&c->state, COMPILER_SERVING);
  if (c->state == COMPILER_FAILED) channel_exit_with(c->message);
  if (c->state == COMPILER_LEAVING) waitpid(run.server, NULL, (int)__WCLONE);
}
