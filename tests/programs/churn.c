// 64 functions (4,096 with -DMANY) are hot in turn, for many rounds, while something holds on to older code:
//   churn ROUNDS TRIPS [threads | coroutine | signal | fork | sleeper]
// The holder waits deep inside a function that was hot at the start, and goes on at the end.
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#define STEP(n) \
  static unsigned step##n(unsigned v) { \
    for (int i = 0; i < 24; i++) v = (v ^ (v >> (3 + i % 5))) * (2 * 1##n + 1u) + (unsigned)i; \
    return v; \
  }
#define NAME(n) step##n,
#define EIGHT(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7)
#define SQUARE(X, n) EIGHT(X, n##0) EIGHT(X, n##1) EIGHT(X, n##2) EIGHT(X, n##3) \
                     EIGHT(X, n##4) EIGHT(X, n##5) EIGHT(X, n##6) EIGHT(X, n##7)
#define CUBE(X, n) SQUARE(X, n##0) SQUARE(X, n##1) SQUARE(X, n##2) SQUARE(X, n##3) \
                   SQUARE(X, n##4) SQUARE(X, n##5) SQUARE(X, n##6) SQUARE(X, n##7)
#ifdef MANY
#define ALL(X) CUBE(X, 0) CUBE(X, 1) CUBE(X, 2) CUBE(X, 3) CUBE(X, 4) CUBE(X, 5) CUBE(X, 6) CUBE(X, 7)
#else
#define ALL(X) SQUARE(X, 0)
#endif
ALL(STEP)
static unsigned (*volatile steps[])(unsigned) = {ALL(NAME)};

enum { STEPS = sizeof steps / sizeof *steps };

static unsigned rounds, trips, churned, held;
static int gate[2];

static void churn(void) {
  unsigned v = 1;
  for (unsigned turn = 0; turn < STEPS * rounds; turn++)
    for (unsigned i = 0; i < trips; i++) v = steps[turn % STEPS](v + i);
  churned = v;
}

__attribute__((noinline)) static unsigned holder(unsigned v, void (*pause)(void)) {
  for (int i = 0; i < 24; i++) v = v * 69069 + (v >> 9);
  if (pause) pause();
  return v * 7 + (v >> 3);
}

static void hold(void (*pause)(void)) {
  unsigned v = 1;
  for (unsigned i = 0; i < 1000000; i++) v = holder(v, NULL);
  held = holder(v, pause);
}

static void wait_at_gate(void) {
  char byte;
  if (read(gate[0], &byte, 1) != 1) abort();
}

static void open_gate(void) {
  if (write(gate[1], "", 1) != 1) abort();
}

static void poll_gate(void) {
  int poller = epoll_create1(0), ready;
  struct epoll_event event = {.events = EPOLLIN};
  epoll_ctl(poller, EPOLL_CTL_ADD, gate[0], &event);
  while (!(ready = epoll_wait(poller, &event, 1, 1))) continue;
  if (ready < 0) printf("epoll_wait: %s\n", strerror(errno));
}

static volatile int finished;
static void spin(void) {
  while (!finished) continue;
}

static void *hold_in_thread(void *pause) {
  hold((void (*)(void))pause);
  return NULL;
}

#ifdef COROUTINE // merely naming these makes jitune search all memory
static ucontext_t main_context, side_context;
static void yield(void) { swapcontext(&side_context, &main_context); }
static void hold_in_coroutine(void) { hold(yield); }
#endif

static void on_signal(int number) { churn(); }
static void raise_signal(void) { raise(SIGUSR1); }

int main(int argc, char **argv) {
  rounds = (unsigned)atoi(argv[1]);
  trips = (unsigned)atoi(argv[2]);
  const char *how = argc > 3 ? argv[3] : "";
  if (pipe(gate) != 0) abort();
  if (!strcmp(how, "threads") || !strcmp(how, "sleeper")) {
    pthread_t thread;
    pthread_create(&thread, NULL, hold_in_thread, *how == 't' ? spin : poll_gate);
    churn();
    finished = 1;
    open_gate();
    pthread_join(thread, NULL);
#ifdef COROUTINE
  } else if (!strcmp(how, "coroutine")) {
    getcontext(&side_context);
    side_context.uc_stack = (stack_t){.ss_sp = malloc(1 << 18), .ss_size = 1 << 18};
    side_context.uc_link = &main_context;
    makecontext(&side_context, hold_in_coroutine, 0);
    swapcontext(&main_context, &side_context);
    churn();
    swapcontext(&main_context, &side_context);
#endif
  } else if (!strcmp(how, "signal")) {
    signal(SIGUSR1, on_signal);
    hold(raise_signal);
  } else if (!strcmp(how, "fork")) {
    if (!fork()) {
      hold(wait_at_gate);
      _exit(held & 0x7f);
    }
    churn();
    open_gate();
    int status;
    wait(&status);
    held = (unsigned)status;
  } else {
    churn();
  }
  printf("%u %u\n", churned, held);
  return 0;
}
