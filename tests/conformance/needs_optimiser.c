// This links and passes only when it is built with optimisation.
#include <stdio.h>

void never_defined(void);

void check(int x) {
  if (!(x <= 0 || (unsigned long)(unsigned)(x - 1) < 4294967295U)) never_defined();
}

int main(int argc, char **argv) {
  int size = sizeof(int);
  check(argc);
  printf("%d %d\n", __builtin_constant_p(size), __builtin_constant_p(argc));
}
