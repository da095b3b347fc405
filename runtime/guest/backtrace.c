#include "runtime/guest/backtrace.h"

#include "runtime/channel.h"
#include "runtime/guest/frames.h"

#define UNW_LOCAL_ONLY
#include <dlfcn.h>
#include <libunwind.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_FRAMES = 64, STACK_BYTES = 1 << 17 };

static const char *const *function_names; /* signal handlers take no context */

static void print(const char *text) {
  if (write(STDERR_FILENO, text, strlen(text)) < 0) _exit(EXIT_JITUNE_FAILED);
}

static void print_frame(unsigned depth, uintptr_t address) {
  const code_range *range = space_range(address);
  Dl_info library = {0};
  char line[512];
  if (range)
    snprintf(line, sizeof line, "  #%u %.400s (level %u%s)\n", depth,
             function_names[range->function], range->level, range->loop >= 0 ? ", a loop" : "");
  else if (dladdr((void *)address, &library) && library.dli_sname)
    snprintf(line, sizeof line, "  #%u %.200s in %.200s\n", depth, library.dli_sname,
             library.dli_fname);
  else
    snprintf(line, sizeof line, "  #%u %#lx\n", depth, address);
  print(line);
}

static void on_fault(int number, siginfo_t *info, void *context) {
  (void)info;
  print("jitune: the program was killed by SIG");
  print(sigabbrev_np(number));
  print(", in:\n");
  /* libunwind gets a table of one row, set to each frame's entry before it steps. */
  frames_row row = {0, 0};
  unw_dyn_info_t table = {.start_ip = SPACE_CODE,
                          .end_ip = SPACE_OWNERS,
                          .format = UNW_INFO_FORMAT_REMOTE_TABLE,
                          .u.rti = {.table_data = (uintptr_t)&row, .table_len = 1}};
  _U_dyn_register(&table);
  unw_cursor_t cursor;
  bool more = unw_init_local2(&cursor, context, UNW_INIT_SIGNAL_FRAME) == 0;
  for (unsigned depth = 0; more && depth < MOST_FRAMES; depth++) {
    unw_word_t address = 0;
    unw_get_reg(&cursor, UNW_REG_IP, &address);
    if (depth) address--; /* a return address may lie past its function's end */
    print_frame(depth, address);
    const code_range *range = space_range(address);
    if (range && range->loop < 0 && strcmp(function_names[range->function], "main") == 0) break;
    uintptr_t start = 0, entry = (uintptr_t)frames_find(address, &start);
    row = (frames_row){(int32_t)start, (int32_t)entry};
    more = unw_step(&cursor) > 0;
  }
  raise(number);
}

void backtrace_on_crash(const char *const *names) {
  static const int faults[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};
  function_names = names;
  void *stack = mmap(NULL, STACK_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (stack != MAP_FAILED) sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = STACK_BYTES}, NULL);
  struct sigaction action = {.sa_sigaction = on_fault,
                             .sa_flags = SA_SIGINFO | SA_ONSTACK | (int)SA_RESETHAND};
  for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) sigaction(faults[i], &action, NULL);
}
