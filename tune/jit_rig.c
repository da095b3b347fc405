#include "tune/jit_rig.h"

#include "runtime/crash_guard.h"
#include "tune/workshop.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { POLL_MS = 100, MOST_COMPILERS = 8, LINE = STDERR_FILENO + 1 };
typedef enum { REQUEST_COMPILE, REQUEST_MEASURE } request;

/* Shared with the child. One byte on the line hands it over; the child's end closes if it fails. */
typedef struct {
  rig base;
  rig_target targets[RIG_TARGETS];
  char failure[1024];
  const job *job;
  pid_t child;
  int line;
} jit_rig;

static jit_rig *own_rig; /* in the child, for its crash report */

static void report_crash(const char *file, const char *subject, const char *cause) {
  snprintf(own_rig->failure, sizeof own_rig->failure, "%s: %s%s%s", file, subject ? subject : "",
           subject ? ": " : "", cause);
}

static void serve(jit_rig *r, const jit_rig_options *options, GError **error) {
  if (r->job->directory && chdir(r->job->directory) != 0) {
    error_set(error, "%s: %s", r->job->directory, g_strerror(errno));
    return;
  }
  workshop *w = workshop_open(r->job, options, &r->base, error);
  for (char byte = 0; w && write(LINE, &byte, 1) == 1 && read(LINE, &byte, 1) == 1;) {
    if (byte == REQUEST_COMPILE) workshop_compile(w);
    if (byte == REQUEST_MEASURE && !workshop_measure(w, error)) return;
  }
}

static _Noreturn void become_child(jit_rig *r, const jit_rig_options *options, int line) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  setpgid(0, 0); /* Ctrl-C is for the parent */
  signal(SIGINT, SIG_DFL);
  signal(SIGTERM, SIG_DFL);
  dup2(line, LINE);
  close_range(LINE + 1, ~0U, 0);
  own_rig = r;
  crash_guard_raise(report_crash);
  GError *cause = NULL;
  serve(r, options, &cause);
  if (cause) g_strlcpy(r->failure, cause->message, sizeof r->failure);
  _exit(0);
}

static bool await_answer(jit_rig *r, const budget *b, GError **error) {
  while (poll(&(struct pollfd){r->line, POLLIN, 0}, 1, POLL_MS) <= 0)
    if (budget_is_spent(b)) return false;
  char byte = 0;
  if (read(r->line, &byte, 1) == 1) return true;
  return *r->failure ? fail(error, "%s", r->failure)
                     : fail(error, "%s: its experiments' process was killed", r->job->name);
}

static bool ask(rig *self, request what, const budget *b, GError **error) {
  jit_rig *r = (jit_rig *)self;
  if (budget_is_spent(b)) return false;
  send(r->line, &(char){(char)what}, 1, MSG_NOSIGNAL);
  return await_answer(r, b, error);
}

static bool compile(rig *self, const budget *b, GError **error) {
  return ask(self, REQUEST_COMPILE, b, error);
}

static bool measure(rig *self, const budget *b, GError **error) {
  return ask(self, REQUEST_MEASURE, b, error);
}

static void free_rig(rig *self) {
  jit_rig *r = (jit_rig *)self;
  if (r->child > 0) {
    kill(r->child, SIGKILL);
    waitpid(r->child, NULL, 0);
  }
  close(r->line);
  munmap(r, sizeof *r);
}

rig *jit_rig_new(const job *j, const jit_rig_options *options, const budget *b, GError **error) {
  int ends[2];
  jit_rig *r = mmap(NULL, sizeof *r, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (r == MAP_FAILED || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
    error_set(error, "cannot start a process: %s", g_strerror(errno));
    return NULL;
  }
  r->base = (rig){compile, measure, free_rig, r->targets,
                  .compilers = MIN(g_get_num_processors(), MOST_COMPILERS)};
  r->job = j;
  r->line = ends[0];
  fflush(NULL);
  pid_t child = fork();
  if (child == 0) become_child(r, options, ends[1]);
  if (child < 0) error_set(error, "cannot start a process: %s", g_strerror(errno));
  r->child = child;
  close(ends[1]);
  g_autoptr(rig) made = &r->base;
  return child > 0 && await_answer(r, b, error) ? g_steal_pointer(&made) : NULL;
}
