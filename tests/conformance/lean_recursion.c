// This recursion fits the usual 8 MB of stack only in optimised frames.
#include <stdio.h>

static unsigned descend(unsigned depth, unsigned a, unsigned b) {
  if (!depth) return a ^ b;
  unsigned c = a * 3, d = b + c, e = d ^ depth, f = e + 7, g = f * 5, h = g - a;
  return descend(depth - 1, h, d) / 3 + depth;
}

int main(int argc, char **argv) { printf("%u\n", descend(300000, argc, 2)); }
