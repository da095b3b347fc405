// First calls work with no descriptor, no new memory, no new process and every signal blocked.
#define _GNU_SOURCE
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

static unsigned long churn(unsigned long x) {
  for (int i = 0; i < 3000000; i++) x = x * 6364136223846793005 + (x >> 29);
  return x;
}

int main(void) {
  puts("start");
  close(STDIN_FILENO);
  close_range(STDERR_FILENO, ~0U, 0);
  int first = open("/", O_RDONLY), second = open("/", O_RDONLY), third = open("/", O_RDONLY);
  sigset_t signals;
  sigfillset(&signals);
  sigprocmask(SIG_SETMASK, &signals, NULL);
  const int limits[] = {RLIMIT_NOFILE, RLIMIT_NPROC, RLIMIT_AS, RLIMIT_DATA};
  for (int i = 0; i < 4; i++) setrlimit(limits[i], &(struct rlimit){0, 0});
  if (chdir("/") != 0) return 1;
  printf("%d %d %d %lu\n", first, second, third, churn(1));
  sigpending(&signals);
  printf("%d\n", sigisemptyset(&signals));
}
