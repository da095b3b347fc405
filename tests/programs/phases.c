// A hot function that is called often, a hot loop that is entered once, and a function that is cold.
#include <stdio.h>
#include <stdlib.h>

__attribute__((noinline)) static unsigned often(unsigned v) {
  for (int i = 0; i < 20; i++) v = v * 1664525u + (v >> 7);
  return v;
}

__attribute__((noinline)) static unsigned once(unsigned rounds) {
  unsigned v = 1;
  for (unsigned i = 0; i < rounds; i++) v = often(v + i);
  return v;
}

__attribute__((noinline)) static void report(unsigned v) { printf("%u\n", v); }

int main(int argc, char **argv) {
  report(once(argc > 1 ? (unsigned)atoi(argv[1]) : 1000));
  return 0;
}
