// Image filters, motion search, a cellular automaton, a wave and a quantised neural layer, all on
// global arrays. Usage: grids ROUNDS
#include "driver.h"

enum { SIDE = 256, BLOCK = 16, REACH = 4, INPUTS = 512 };
unsigned char frame[SIDE][SIDE], blurred[SIDE][SIDE], cells[2][SIDE][SIDE];
float height[SIDE][SIDE], speed[SIDE][SIDE], stiffness = 0.2f;
signed char weights[INPUTS][INPUTS], activations[INPUTS];
int outputs[INPUTS], generation, opacity;

void blur(void) {
  for (int y = 1; y < SIDE - 1; y++)
    for (int x = 1; x < SIDE - 1; x++)
      blurred[y][x] = (4 * frame[y][x] + frame[y - 1][x] + frame[y + 1][x] + frame[y][x - 1] +
                       frame[y][x + 1]) /
                      8;
}

void blend(unsigned char *to, const unsigned char *from, int count) {
  for (int i = 0; i < count; i++) to[i] = (to[i] * (256 - opacity) + 255 * from[i] * opacity) >> 8;
}

int difference(const unsigned char *a, const unsigned char *b) {
  int sum = 0;
  for (int y = 0; y < BLOCK; y++)
    for (int x = 0; x < BLOCK; x++) sum += abs(a[y * SIDE + x] - b[y * SIDE + x]);
  return sum;
}

int best_match(int y, int x) {
  int best = 255 * BLOCK * BLOCK;
  for (int down = -REACH; down <= REACH; down++)
    for (int right = -REACH; right <= REACH; right++) {
      int cost = difference(&frame[y][x], &blurred[y + down][x + right]);
      if (cost < best) best = cost;
    }
  return best;
}

void evolve(void) {
  unsigned char (*now)[SIDE] = cells[generation % 2], (*next)[SIDE] = cells[++generation % 2];
  for (int y = 1; y < SIDE - 1; y++)
    for (int x = 1; x < SIDE - 1; x++) {
      unsigned char around = now[y - 1][x - 1] + now[y - 1][x] + now[y - 1][x + 1] + now[y][x - 1] +
                             now[y][x + 1] + now[y + 1][x - 1] + now[y + 1][x] + now[y + 1][x + 1];
      next[y][x] = (around | now[y][x]) == 3;
    }
}

void ripple(void) {
  for (int y = 1; y < SIDE - 1; y++)
    for (int x = 1; x < SIDE - 1; x++)
      speed[y][x] += stiffness * (height[y - 1][x] + height[y + 1][x] + height[y][x - 1] +
                                  height[y][x + 1] - 4 * height[y][x]);
  for (int y = 0; y < SIDE; y++)
    for (int x = 0; x < SIDE; x++) height[y][x] += speed[y][x];
}

void infer(void) {
  for (int row = 0; row < INPUTS; row++) {
    int sum = 0;
    for (int i = 0; i < INPUTS; i++) sum += weights[row][i] * activations[i];
    outputs[row] = sum >> 10;
  }
  for (int i = 0; i < INPUTS; i++)
    activations[i] = outputs[i] < 0 ? 0 : outputs[i] > 127 ? 127 : outputs[i];
}

int main(int argc, char **argv) {
  if (argc != 2) return 2;
  for (int y = 0; y < SIDE; y++)
    for (int x = 0; x < SIDE; x++) {
      height[y][x] = frame[y][x] = below(256);
      cells[0][y][x] = below(2);
    }
  for (int row = 0; row < INPUTS; row++)
    for (int i = 0; i < INPUTS; i++) weights[row][i] = below(255) - 127;
  for (int rounds = atoi(argv[1]); rounds--;) {
    opacity = 1 + below(32);
    memcpy(activations, frame[below(SIDE - 1)], INPUTS);
    for (int step = 0; step < 16; step++) {
      blur();
      evolve();
      for (int y = 0; y < SIDE; y++) blend(frame[y], cells[generation % 2][y], SIDE);
      ripple();
      infer();
    }
    int motion = 0;
    for (int y = BLOCK; y < SIDE - BLOCK; y += BLOCK)
      for (int x = BLOCK; x < SIDE - BLOCK; x += BLOCK) motion += best_match(y, x);
    printf("%d %08x %08x\n", motion, fold(0, height[SIDE / 2], sizeof *height),
           fold(0, outputs, sizeof outputs));
  }
  return 0;
}
