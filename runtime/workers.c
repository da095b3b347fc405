#include "runtime/workers.h"

#include "runtime/channel.h"
#include "runtime/clock.h"
#include "runtime/crash_guard.h"

#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LARGEST_OBJECT = 64 << 20 };
/* LLVM keeps every constant and piece of metadata that it has made, until its process ends. */
enum { ORDERS_A_WORKER = 2000 };
static const int64_t FOREVER_NS = INT64_C(1) << 60;

/* Shared with one worker. `turn` is odd while the worker has the box. */
typedef struct {
  _Atomic uint32_t turn;
  order order;
  order_report report;
  size_t object_size; /* 0 if it failed */
  char failure[512];
  char object[LARGEST_OBJECT];
} mailbox;

typedef struct {
  mailbox *box;
  pid_t pid; /* 0 if not running */
  bool busy;
  unsigned orders_done;
} worker;

struct workers {
  program *program;
  compiler *compiler;
  policy *policy;
  GQueue waiting; /* of order */
  unsigned count, busy;
  worker all[];
};

workers *workers_new(program *p, compiler *c, policy *chooser, unsigned count) {
  workers *w = g_malloc0(sizeof *w + count * sizeof(worker));
  *w = (workers){p, c, chooser, G_QUEUE_INIT, count, 0};
  return w;
}

static mailbox *own_box; /* in a worker, for its crash report */

static void report_crash(const char *file, const char *subject, const char *cause) {
  (void)file, (void)subject;
  g_strlcpy(own_box->failure, cause, sizeof own_box->failure);
}

static void limit_cpu_time(long ms) {
  setitimer(ITIMER_PROF, &(struct itimerval){.it_value = {ms / 1000, ms % 1000 * 1000}}, NULL);
}

static void serve(const workers *w, mailbox *box) {
  g_autoptr(GError) error = NULL;
  limit_cpu_time(box->order.limit_ms ? box->order.limit_ms : COMPILE_TIME_CAP_MS);
  g_autoptr(GBytes) object =
      order_compile(w->program, w->compiler, w->policy, &box->order, &box->report, &error);
  size_t size = object ? g_bytes_get_size(object) : 0;
  if (!object || size > sizeof box->object) {
    g_strlcpy(box->failure, error ? error->message : "the code is too large", sizeof box->failure);
    return;
  }
  memcpy(box->object, g_bytes_get_data(object, NULL), size);
  box->object_size = size;
}

static _Noreturn void work(const workers *w, mailbox *box, pid_t parent) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(0);
  prctl(PR_SET_NAME, "jitune-optimise");
  own_box = box;
  crash_guard_raise(report_crash);
  sigset_t time_is_up;
  sigemptyset(&time_is_up);
  sigaddset(&time_is_up, SIGPROF);
  signal(SIGPROF, SIG_DFL);
  sigprocmask(SIG_UNBLOCK, &time_is_up, NULL);
  for (;;) {
    for (uint32_t turn; (turn = box->turn) % 2 == 0;) futex_wait(&box->turn, turn, FOREVER_NS);
    serve(w, box);
    box->turn++;
    futex_bump(&the_channel()->doorbell);
  }
}

static void start(workers *w, worker *free_worker, const order *o) {
  if (!free_worker->box) {
    free_worker->box = mmap(NULL, sizeof(mailbox), PROT_READ | PROT_WRITE,
                            MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (free_worker->box == MAP_FAILED) crash_guard_trip("no memory for the optimiser");
  }
  mailbox *box = free_worker->box;
  box->order = *o;
  box->report = (order_report){0};
  box->object_size = 0;
  box->failure[0] = 0;
  if (!free_worker->pid) box->turn = 0;
  futex_bump(&box->turn);
  free_worker->busy = true;
  w->busy++;
  if (free_worker->pid) return;
  pid_t parent = getpid(), child = fork();
  if (child == 0) work(w, box, parent);
  free_worker->pid = MAX(child, 0);
}

static void start_waiting_orders(workers *w) {
  for (worker *each = w->all; w->waiting.length && each < w->all + w->count; each++) {
    if (each->busy) continue;
    g_autofree order *next = g_queue_pop_head(&w->waiting);
    start(w, each, next);
  }
}

void workers_submit(workers *w, const order *o) {
  g_queue_push_tail(&w->waiting, g_memdup2(o, sizeof *o));
  start_waiting_orders(w);
}

bool workers_have_room(const workers *w) { return w->busy < w->count; }
bool workers_idle(const workers *w) { return !w->busy && !w->waiting.length; }

static bool has_finished(worker *each) {
  if (!each->busy) return false;
  if (each->box->turn % 2 == 0 || !each->pid) return true;
  int status = 0;
  if (waitpid(each->pid, &status, WNOHANG) != each->pid) return false;
  each->pid = 0;
  each->box->object_size = 0;
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF)
    g_strlcpy(each->box->failure, "it took too long to compile", sizeof each->box->failure);
  return true;
}

static artifact *artifact_of(const mailbox *box) {
  const plan *chosen = &box->report.choice.plan;
  artifact *a = artifact_new();
  a->function = box->order.function;
  a->object = g_bytes_new(box->object, box->object_size);
  a->level = box->order.level;
  a->loop = box->order.loop;
  a->has_modifier = box->report.has_modifier;
  a->modifier = chosen->modifier;
  a->slowdown = box->report.choice.slowdown;
  a->hotness_ms = box->order.hotness_ms;
  a->compile_ms = box->report.compile_ms;
  a->new_phase = box->order.new_phase;
  return a;
}

static void dismiss(worker *each) {
  if (each->pid) kill(each->pid, SIGKILL);
  if (each->pid) waitpid(each->pid, NULL, 0);
  each->pid = 0;
}

bool workers_collect(workers *w, order_result *result) {
  start_waiting_orders(w);
  for (worker *each = w->all; w->busy && each < w->all + w->count; each++) {
    if (!has_finished(each)) continue;
    const mailbox *box = each->box;
    *result = (order_result){box->order, box->report, NULL, NULL};
    if (box->object_size)
      result->code = artifact_of(box);
    else
      result->failure = g_strdup(*box->failure ? box->failure : "the optimiser's process ended");
    if (++each->orders_done % ORDERS_A_WORKER == 0) dismiss(each);
    each->busy = false;
    w->busy--;
    start_waiting_orders(w);
    return true;
  }
  return false;
}

void workers_await(workers *w, order_result *result) {
  for (uint32_t rings = the_channel()->doorbell; !workers_collect(w, result);
       rings = the_channel()->doorbell)
    futex_wait(&the_channel()->doorbell, rings, (int64_t)(WORKER_CHECK_MS * 1e6));
}

void order_result_clear(order_result *result) {
  g_clear_pointer(&result->code, artifact_unref);
  g_clear_pointer(&result->failure, g_free);
}

void workers_stop(workers *w) {
  for (worker *each = w->all; each < w->all + w->count; each++)
    if (each->pid) kill(each->pid, SIGKILL);
  for (worker *each = w->all; each < w->all + w->count; each++) {
    dismiss(each);
    if (each->busy) g_queue_push_head(&w->waiting, g_memdup2(&each->box->order, sizeof(order)));
    each->busy = false;
  }
  w->busy = 0;
}
