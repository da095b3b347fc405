#include "runtime/crash_guard.h"

#include "core/error.h"

#include <llvm-c/ErrorHandling.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

static const int fatal_signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};

/* Signal handlers take no context. */
static struct {
  crash_reporter *report;
  const char *file, *subject;
  struct sigaction saved[G_N_ELEMENTS(fatal_signals)];
  sigset_t saved_mask;
  stack_t saved_stack;
  char stack[1 << 16];
} guard;

void crash_print(const char *file, const char *subject, const char *cause) {
  const char *parts[] = {"jitune: ", file, ": ", subject, subject ? ": " : NULL, cause, "\n"};
  for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
    if (parts[i] && write(STDERR_FILENO, parts[i], strlen(parts[i])) < 0) return;
}

_Noreturn void crash_guard_trip(const char *cause) {
  guard.report(guard.file, guard.subject, cause);
  _exit(EXIT_JITUNE_FAILED);
}

static void on_signal(int number) {
  (void)number;
  crash_guard_trip("LLVM crashed on it; the IR is corrupt or beyond what LLVM can compile");
}

void crash_guard_raise(crash_reporter *report) {
  guard.report = report;
  guard.file = "the program";
  sigaltstack(&(stack_t){.ss_sp = guard.stack, .ss_size = sizeof guard.stack}, &guard.saved_stack);
  struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_ONSTACK};
  for (size_t i = 0; i < G_N_ELEMENTS(fatal_signals); i++)
    sigaction(fatal_signals[i], &action, &guard.saved[i]);
  sigset_t faults;
  sigemptyset(&faults);
  for (size_t i = 0; i < G_N_ELEMENTS(fatal_signals); i++) sigaddset(&faults, fatal_signals[i]);
  sigprocmask(SIG_UNBLOCK, &faults, &guard.saved_mask);
  LLVMResetFatalErrorHandler();
  LLVMInstallFatalErrorHandler(crash_guard_trip);
}

void crash_guard_lower(void) {
  for (size_t i = 0; i < G_N_ELEMENTS(fatal_signals); i++) {
    struct sigaction current;
    sigaction(fatal_signals[i], &guard.saved[i], &current);
    /* A library's constructor may have installed one. */
    if (current.sa_handler != on_signal) sigaction(fatal_signals[i], &current, NULL);
  }
  sigprocmask(SIG_SETMASK, &guard.saved_mask, NULL);
  sigaltstack(&guard.saved_stack, NULL);
  LLVMResetFatalErrorHandler();
}

void crash_guard_blame(const char *file, const char *subject) {
  guard.file = file;
  guard.subject = subject;
}
