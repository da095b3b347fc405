// Programs get away with reading memory from a new heap before writing it, since that is zero.
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  unsigned seen = 0;
  for (size_t size = 1; size < 100000; size += 1 + size / 16) {
    volatile unsigned char *bytes = malloc(size);
    for (size_t i = 0; i < size; i++) seen |= bytes[i];
  }
  printf("%u\n", seen);
}
