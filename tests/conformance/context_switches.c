// Hot loops on stacks of the program's own, left and entered again by swapcontext.
#include <stdio.h>
#include <ucontext.h>

static ucontext_t scheduler, tasks[2];
static char stacks[2][1 << 15];
static unsigned long results[2];

static void task(int id) {
  unsigned long x = id + 1;
  for (int i = 0; i < 4000000; i++) {
    x = x * 2862933555777941757 + results[1 - id];
    if (i % 10000 == 0) results[id] = x, swapcontext(&tasks[id], &scheduler);
  }
  results[id] = x;
}

int main(void) {
  for (int id = 0; id < 2; id++) {
    getcontext(&tasks[id]);
    tasks[id].uc_stack = (stack_t){.ss_sp = stacks[id], .ss_size = sizeof stacks[id]};
    tasks[id].uc_link = &scheduler;
    makecontext(&tasks[id], (void (*)(void))task, 1, id);
  }
  for (int turn = 0; turn < 2 * 401; turn++) swapcontext(&scheduler, &tasks[turn % 2]);
  printf("%lu %lu\n", results[0], results[1]);
}
