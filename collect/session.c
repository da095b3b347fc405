#include "collect/session.h"

#include "collect/round.h"
#include "runtime/clock.h"
#include "runtime/crash_guard.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* A message is this, then its records, then their functions' names or an error's text, as C
 * strings. */
typedef struct {
  uint64_t event, record_count, text_size;
} message_head;

static int report_pipe; /* in the child, where crashes are reported too */

static bool transfer(int file, void *data, size_t size, bool writing) {
  for (char *at = data; size;) {
    ssize_t done = writing ? write(file, at, size) : read(file, at, size);
    if (done < 0 && errno == EINTR) continue;
    if (done <= 0) return false;
    at += done;
    size -= (size_t)done;
  }
  return true;
}

static void send_message(session_event event, record *records, size_t count, char *text,
                         size_t text_size) {
  message_head head = {event, count, text_size};
  if (!transfer(report_pipe, &head, sizeof head, true) ||
      !transfer(report_pipe, records, count * sizeof *records, true) ||
      !transfer(report_pipe, text, text_size, true))
    _exit(EXIT_JITUNE_FAILED);
}

static void report_crash(const char *file, const char *subject, const char *cause) {
  char text[CHANNEL_MESSAGE_SIZE];
  snprintf(text, sizeof text, "%s: %s%s%s", file, subject ? subject : "", subject ? ": " : "",
           cause);
  send_message(SESSION_FAILED, NULL, 0, text, strlen(text) + 1);
}

static void report_round(const laboratory *lab, const experiments *all, unsigned count,
                         search_kind kind, archive *history) {
  unsigned first = history->records->len;
  g_autoptr(GString) names = g_string_new(NULL);
  for (unsigned i = 0; i < count; i++)
    for (unsigned c = 0; c < all[i].count; c++) {
      const char *name = ((subject *)lab->subjects->pdata[i])->name;
      record r = all[i].records[c];
      r.program = archive_intern(history, lab->job->name);
      r.function = archive_intern(history, name);
      r.search = (uint8_t)kind;
      g_array_append_val(history->records, r);
      g_string_append_len(names, name, (gssize)strlen(name) + 1);
    }
  send_message(SESSION_ROUND, archive_record(history, first), history->records->len - first,
               names->str, names->len);
}

static bool plan_round(const laboratory *lab, search *s, archive *history, experiments *all,
                       unsigned count) {
  bool any = false;
  for (unsigned i = 0; i < count; i++) {
    const subject *each = lab->subjects->pdata[i];
    search_subject who = {archive_intern(history, lab->job->name),
                          archive_intern(history, each->name), &each->features};
    modifier next[ROUND_CANDIDATES];
    all[i].count = search_propose(s, &who, next, ROUND_CANDIDATES);
    for (unsigned c = 0; c < all[i].count; c++) all[i].records[c].modifier = next[c];
    any |= all[i].count > 0;
  }
  return any;
}

static session_event experiment(const job *j, const session_options *options, archive *history,
                                double deadline_ms, GError **error) {
  if (j->directory && chdir(j->directory) != 0) {
    error_set(error, "%s: %s", j->directory, g_strerror(errno));
    return SESSION_FAILED;
  }
  laboratory *lab = laboratory_open(j, &options->laboratory, error);
  if (!lab) return SESSION_FAILED;
  unsigned count = MIN(lab->subjects->len, options->most_functions);
  g_autofree experiments *all = g_new0(experiments, count + 1);
  g_autoptr(search) s = search_new(&options->search, history);
  for (bool more = true; more;) {
    double start_ms = wall_ms();
    if (!options->self_check && !plan_round(lab, s, history, all, count)) return SESSION_EXHAUSTED;
    if (!(options->self_check ? round_self_check : round_measure)(lab, all, count, options->repeats,
                                                                  error))
      return SESSION_FAILED;
    report_round(lab, all, count, options->search.kind, history);
    if (options->self_check) return SESSION_EXHAUSTED;
    more = wall_ms() + (wall_ms() - start_ms) / 2 < deadline_ms;
  }
  return SESSION_ENDED;
}

bool session_start(session *s, const job *j, const session_options *options, archive *history,
                   double deadline_ms, GError **error) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) return fail(error, "cannot make a pipe: %s", g_strerror(errno));
  fflush(NULL);
  *s = (session){fork(), ends[0]};
  if (s->pid == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setpgid(0, 0); /* Ctrl-C is for the parent */
    signal(SIGINT, SIG_DFL);
    signal(SIGTERM, SIG_DFL);
    /* The archive's lock must not outlive the parent. */
    report_pipe = dup2(ends[1], STDERR_FILENO + 1);
    close_range(STDERR_FILENO + 2, ~0U, 0);
    crash_guard_raise(report_crash);
    GError *cause = NULL;
    session_event end = experiment(j, options, history, deadline_ms, &cause);
    send_message(end, NULL, 0, cause ? cause->message : NULL,
                 cause ? strlen(cause->message) + 1 : 0);
    _exit(0);
  }
  close(ends[1]);
  return s->pid > 0 || fail(error, "cannot start a process: %s", g_strerror(errno));
}

session_event session_read(session *s, const job *j, archive *to, GError **error) {
  message_head head = {0};
  bool whole = transfer(s->pipe, &head, sizeof head, false);
  g_autofree record *records = g_new(record, head.record_count + 1);
  g_autofree char *text = g_malloc0(head.text_size + 1);
  whole = whole && transfer(s->pipe, records, head.record_count * sizeof *records, false) &&
          transfer(s->pipe, text, head.text_size, false);
  if (!whole || head.event != SESSION_ROUND) {
    session_kill(s);
    if (!whole)
      error_set(error, "%s: its experiments' process was killed", j->name);
    else if (head.event == SESSION_FAILED)
      error_set(error, "%s", text);
    return whole ? (session_event)head.event : SESSION_FAILED;
  }
  uint32_t run = to->records->len ? archive_record(to, to->records->len - 1)->run + 1 : 0;
  const char *name = text;
  for (size_t i = 0; i < head.record_count; i++, name += strlen(name) + 1) {
    records[i].program = archive_intern(to, j->name);
    records[i].function = archive_intern(to, name);
    records[i].run = run;
    g_array_append_val(to->records, records[i]);
  }
  return SESSION_ROUND;
}

void session_kill(session *s) {
  if (s->pid <= 0) return;
  kill(s->pid, SIGKILL);
  waitpid(s->pid, NULL, 0);
  close(s->pipe);
  s->pid = 0;
}
