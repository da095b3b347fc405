#include "cli/command.h"
#include "train/select.h"
#include "train/server.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/signalfd.h>
#include <unistd.h>

/* Taking signals as a descriptor lets the server remove its pipes. */
static bool serve_until_signalled(const char *folder, policy *p, GError **error) {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  sigprocmask(SIG_BLOCK, &signals, NULL);
  int stop = signalfd(-1, &signals, SFD_CLOEXEC);
  if (stop < 0) return fail(error, "cannot watch for signals: %s", g_strerror(errno));
  g_autoptr(server) s = server_new(folder, error);
  if (s) fprintf(stderr, "serving on %s; Ctrl-C stops\n", folder);
  bool served = s && server_run(s, p, stop, error);
  close(stop);
  return served;
}

bool command_serve(char **argv, GError **error) {
  g_autofree char *path = NULL;
  double balance = 0;
  const GOptionEntry options[] = {
      {"model", 0, 0, G_OPTION_ARG_FILENAME, (void *)&path, "Instead of the embedded model",
       "FILE"},
      {"balance", 0, 0, G_OPTION_ARG_DOUBLE, &balance,
       "The ms of compile time worth 1 ms of run time (default: the model's)", "X"},
      {0}};
  const command_syntax syntax = {.operands = "FOLDER",
                                 .summary =
                                     "Answers `jitune run --model-server FOLDER` over named pipes.",
                                 .example = "jitune serve --model my.model pipes",
                                 .options = options};
  g_auto(command_line) line = {0};
  if (!command_parse(&syntax, argv, &line, error)) return false;
  if (g_strv_length(line.operands) != 1) return fail(error, "serve needs one folder for its pipes");
  g_autoptr(policy) p = policy_select(&(policy_options){.model = path, .balance = balance}, error);
  return p && serve_until_signalled(line.operands[0], p, error);
}
