// Goes wrong in the way that its argument names, but only under plans that unroll loops but do not
// inline. It stands in for a modifier that miscompiles.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int is_known(int v) { return __builtin_constant_p(v); }

__attribute__((noinline)) static unsigned fragile(unsigned v, const char *how) {
  int local = 0;
  for (int i = 0; i < 3; i++) local += i;
  if (__builtin_constant_p(local) != (is_known(7) & is_known(8))) {
    if (strcmp(how, "crash") == 0) abort();
    for (volatile int hang = strcmp(how, "hang") == 0; hang;) continue;
    v++;
  }
  return v * 2654435761u + 1;
}

__attribute__((noinline)) static unsigned sturdy(unsigned v) { return v ^ (v >> 13); }

int main(int argc, char **argv) {
  unsigned v = 1;
  for (int i = 0; i < 20000; i++) v = sturdy(fragile(v, argv[argc - 1]));
  printf("%u\n", v);
  return 0;
}
