// The program's children are the only ones that it sees, however it starts them.
#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;
static volatile sig_atomic_t deaths;
static void count_death(int number) { deaths += number == SIGCHLD; }
static int first_called_after_vfork(int x) { return x + 1; }

static int status_of_next_child(void) {
  int status = 0;
  wait(&status);
  return WEXITSTATUS(status);
}

int main(void) {
  setvbuf(stdout, NULL, _IONBF, 0);
  signal(SIGCHLD, count_death);
  printf("%d\n", wait(NULL) < 0 && errno == ECHILD);
  if (vfork() == 0) _exit(first_called_after_vfork(2));
  printf("vfork %d\n", status_of_next_child());
  pid_t child;
  posix_spawnp(&child, "sh", NULL, NULL, (char *[]){"sh", "-c", "exit 4", NULL}, environ);
  printf("spawn %d\n", status_of_next_child());
  printf("system %d\n", WEXITSTATUS(system("exit 5")));
  char line[32];
  FILE *pipe = popen("echo piped", "r");
  fputs(fgets(line, sizeof line, pipe), stdout);
  pclose(pipe);
  printf("%d deaths, %d\n", deaths, wait(NULL) < 0 && errno == ECHILD);
  execlp("sh", "sh", "-c", "wait; echo replaced; exit 6", NULL);
}
