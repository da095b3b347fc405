// Cancellation and backtrace() unwind through compiled frames.
#include <cstdio>
#include <execinfo.h>
#include <pthread.h>
#include <unistd.h>

struct Note {
  const char *text;
  ~Note() { std::puts(text); }
};

__attribute__((noinline)) static int frames(int depth) {
  void *addresses[64];
  volatile int found = depth ? frames(depth - 1) : backtrace(addresses, 64);
  return found;
}

static void *sleeper(void *) {
  Note outer{"outer"};
  for (;;) {
    Note inner{"inner"};
    pause();
  }
}

int main() {
  pthread_t thread;
  void *result;
  pthread_create(&thread, nullptr, sleeper, nullptr);
  pthread_cancel(thread);
  pthread_join(thread, &result);
  std::printf("%d %d\n", result == PTHREAD_CANCELED, frames(10) - frames(0));
}
