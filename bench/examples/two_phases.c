// A message router whose traffic changes. Each argument is a phase: `t` (telemetry) or `o` (orders),
// then a number of batches. The kinds take different branches and different handlers, in a loop that
// is entered once. Each phase's time goes to standard error.
//
//   jitune run two_phases.c -- t20000 o20000
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { BATCH = 1 << 14, SLOTS = 64 };
enum { URGENT = 1, SCALED = 2, SIGNED = 4 };

typedef struct {
  uint8_t kind, flags;
  uint16_t key;
  uint32_t value;
} message;

typedef struct {
  uint64_t sum, checks;
  uint32_t highest[SLOTS], book[SLOTS];
} ledger;

static void on_reading(ledger *l, unsigned slot, uint32_t value) {
  if (value > l->highest[slot]) l->highest[slot] = value;
  l->sum += value;
}

static void on_order(ledger *l, unsigned slot, uint32_t value) {
  l->book[slot] += value & 0xff;
  l->sum ^= value;
}

void (*handlers[])(ledger *, unsigned, uint32_t) = {on_reading, on_order};

static uint32_t calibrate(uint32_t value, unsigned key) {
  uint32_t offset = key * 7 + 3, gain = 5 + (key & 3);
  uint32_t corrected = (value - offset) * gain;
  return corrected - (corrected >> 6);
}

static uint32_t verify(uint32_t value, unsigned key) {
  uint32_t mixed = value ^ (key << 9), rotated = mixed << 13 | mixed >> 19;
  uint32_t folded = rotated * 0x2545f491;
  return folded ^ (folded >> 15);
}

static void route(ledger *l, const message *m) {
  uint32_t value = m->value;
  unsigned slot = m->key % SLOTS;
  if (m->flags & SCALED) value = calibrate(value, m->key);
  if (m->flags & SIGNED) {
    value = verify(value, m->key);
    l->checks++;
  }
  if (m->flags & URGENT) slot = (slot + 1) % SLOTS;
  handlers[m->kind](l, slot, value);
}

static void fill(message *batch, char kind) {
  uint32_t seed = 1;
  for (unsigned i = 0; i < BATCH; i++) {
    seed = seed * 1664525 + 1013904223;
    batch[i] = (message){kind == 'o', kind == 'o' ? SIGNED | URGENT : SCALED, seed >> 20, seed >> 8};
  }
}

static double seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec + now.tv_nsec / 1e9;
}

int main(int argc, char **argv) {
  static message batch[BATCH];
  static ledger l;
  double start = 0;
  for (long left = 0, phase = 0;; left--) {
    if (left <= 0) {
      if (phase) fprintf(stderr, "%s %.3f\n", argv[phase], seconds() - start);
      if (++phase == argc) break;
      fill(batch, argv[phase][0]);
      left = atol(argv[phase] + 1);
      start = seconds();
    }
    for (unsigned i = 0; i < BATCH; i++) route(&l, &batch[i]);
  }
  for (unsigned i = 0; i < SLOTS; i++) l.sum = l.sum * 31 + l.highest[i] + l.book[i];
  printf("%llu %llu\n", (unsigned long long)l.sum, (unsigned long long)l.checks);
  return 0;
}
