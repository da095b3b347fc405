// A floating-point sum whose result depends on the order of its terms.
#include <stdio.h>

__attribute__((noinline)) float sum(const float *terms, int count) {
  float total = 0;
  for (int i = 0; i < count; i++) total += terms[i];
  return total;
}

int main(void) {
  static float terms[4096];
  float total = 0;
  for (int round = 1; round <= 200; round++) {
    for (int i = 0; i < 4096; i++) terms[i] = (float)round / (float)(i + 1);
    total = total / 2 + sum(terms, 4096);
  }
  printf("%a\n", total);
  return 0;
}
