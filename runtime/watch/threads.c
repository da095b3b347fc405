#include "runtime/watch/threads.h"

#include "core/file.h"
#include "runtime/clock.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>

static const double LONGEST_STOP_MS = 100;

GArray *threads_list_new(pid_t process) {
  g_autofree char *path = g_strdup_printf("/proc/%d/task", process);
  g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
  GArray *threads = g_array_new(FALSE, FALSE, sizeof(pid_t));
  for (const char *name; folder && (name = g_dir_read_name(folder));) {
    pid_t id = (pid_t)strtol(name, NULL, 10);
    g_array_append_val(threads, id);
  }
  return threads;
}

static char *report_new(pid_t id, const char *name) {
  g_autofree char *path = g_strdup_printf("/proc/%d/task/%d/%s", id, id, name);
  char *text = NULL;
  return g_file_get_contents(path, &text, NULL, NULL) ? text : NULL;
}

/* How often the thread has left a CPU. False if it has ended. */
static bool read_switches(pid_t id, uint64_t *switches) {
  static const char key[] = "ctxt_switches:";
  g_autofree char *status = report_new(id, "status");
  if (!status || strstr(status, "\nState:\tZ") || strstr(status, "\nState:\tX")) return false;
  *switches = 0;
  for (const char *field = status; (field = strstr(field, key));)
    *switches += g_ascii_strtoull(field += strlen(key), NULL, 10);
  return true;
}

/* The number of the system call that the thread is blocked in, or -1. */
static long read_blocking_call(pid_t id, struct user_regs_struct *registers) {
  enum { WORDS = 9 }; /* the number, six arguments, the stack pointer, the instruction pointer */
  g_autofree char *line = report_new(id, "syscall");
  g_auto(GStrv) words = g_strsplit(line ? line : "", " ", 0);
  if (g_strv_length(words) != WORDS) return -1;
  registers->rsp = g_ascii_strtoull(words[WORDS - 2], NULL, 16);
  registers->rip = g_ascii_strtoull(words[WORDS - 1], NULL, 16);
  return strtol(words[0], NULL, 10);
}

/* A stop makes a few calls, such as epoll_wait, fail. This has the kernel repeat them unless a
 * signal handler runs, as it does the others. */
static void repeat_interrupted_call(held_thread *t) {
  enum { RESTART_UNLESS_HANDLED = 514 };
  struct user_regs_struct *r = &t->registers;
  if ((long)r->orig_rax < 0 || (long)r->rax != -EINTR || r->orig_rax == SYS_close) return;
  r->rax = (unsigned long)-RESTART_UNLESS_HANDLED;
  ptrace(PTRACE_SETREGS, t->id, NULL, r);
}

static void check_stop(held_thread *t) {
  int status = 0;
  pid_t found = waitpid(t->id, &status, __WALL | WNOHANG);
  if (found == 0) return;
  if (found < 0 || !WIFSTOPPED(status)) {
    t->state = THREAD_GONE;
    t->seized = false;
    return;
  }
  if (status >> 16 != PTRACE_EVENT_STOP) t->signal = WSTOPSIG(status);
  t->state = ptrace(PTRACE_GETREGS, t->id, NULL, &t->registers) == 0 ? THREAD_STOPPED : THREAD_GONE;
  if (t->state == THREAD_STOPPED) repeat_interrupted_call(t);
}

static void stop(held_thread *t) {
  if (ptrace(PTRACE_SEIZE, t->id, NULL, NULL) != 0) {
    if (errno == ESRCH) t->state = THREAD_GONE;
    return;
  }
  t->seized = true;
  ptrace(PTRACE_INTERRUPT, t->id, NULL, NULL);
  sigset_t stopped;
  sigemptyset(&stopped);
  sigaddset(&stopped, SIGCHLD);
  for (double start_ms = wall_ms();
       check_stop(t), t->state == THREAD_UNKNOWN && wall_ms() - start_ms < LONGEST_STOP_MS;)
    sigtimedwait(&stopped, NULL, &(struct timespec){0, 1000000});
}

held_thread thread_hold(pid_t id) {
  held_thread t = {.id = id, .state = THREAD_GONE};
  if (!read_switches(id, &t.switches)) return t;
  t.state = THREAD_UNKNOWN;
  long call = read_blocking_call(id, &t.registers);
  if (call < 0) stop(&t);
  /* A child of vfork runs in the same memory, unseen. */
  else if (call != SYS_vfork && call != SYS_clone && call != SYS_clone3)
    t.state = THREAD_BLOCKED;
  return t;
}

bool thread_stood_still(const held_thread *t) {
  if (t->state != THREAD_BLOCKED) return t->state != THREAD_UNKNOWN;
  struct user_regs_struct now;
  uint64_t switches = 0;
  return read_blocking_call(t->id, &now) >= 0 && read_switches(t->id, &switches) &&
         switches == t->switches;
}

bool thread_release(held_thread *t) {
  if (t->seized && t->state == THREAD_UNKNOWN) check_stop(t);
  if (t->seized && t->state != THREAD_UNKNOWN) {
    t->seized = ptrace(PTRACE_DETACH, t->id, NULL, (void *)(intptr_t)t->signal) != 0;
    t->state = THREAD_UNKNOWN; /* if it was killed meanwhile, its parent waits until we have */
  }
  return !t->seized;
}
