// Filters noise through real and two-dimensional transforms. Usage: kissfft ROUNDS
#include "driver.h"
#include "kiss_fftnd.h"
#include "kiss_fftr.h"

enum { ROWS = 60, COLUMNS = 64, REPEATS = 8 };

static void damp(kiss_fft_cpx *bins, int count, int length) {
  for (int i = 0; i < count; i++) {
    float gain = (1 - 0.1f * i / count) / length;
    bins[i].r *= gain;
    bins[i].i *= gain;
  }
}

static unsigned filter_signal(int length) {
  kiss_fftr_cfg forward = kiss_fftr_alloc(length, 0, NULL, NULL),
                back = kiss_fftr_alloc(length, 1, NULL, NULL);
  float samples[length];
  kiss_fft_cpx bins[length / 2 + 1];
  for (int i = 0; i < length; i++) samples[i] = below(2000) - 1000.0f;
  for (int i = 0; i < 4 * REPEATS; i++) {
    kiss_fftr(forward, samples, bins);
    damp(bins, length / 2 + 1, length);
    kiss_fftri(back, bins, samples);
  }
  free(forward);
  free(back);
  return fold(0, samples, sizeof samples);
}

static unsigned filter_image(void) {
  static kiss_fft_cpx pixels[ROWS * COLUMNS], bins[ROWS * COLUMNS];
  int shape[] = {ROWS, COLUMNS};
  kiss_fftnd_cfg forward = kiss_fftnd_alloc(shape, 2, 0, NULL, NULL),
                 back = kiss_fftnd_alloc(shape, 2, 1, NULL, NULL);
  for (int i = 0; i < ROWS * COLUMNS; i++) pixels[i] = (kiss_fft_cpx){below(256), 0};
  for (int i = 0; i < REPEATS; i++) {
    kiss_fftnd(forward, pixels, bins);
    damp(bins, ROWS * COLUMNS, ROWS * COLUMNS);
    kiss_fftnd(back, bins, pixels);
  }
  free(forward);
  free(back);
  return fold(0, pixels, sizeof pixels);
}

int main(int argc, char **argv) {
  if (argc != 2) return 2;
  static const int lengths[] = {4096, 3000, 882, 1458};
  for (int rounds = atoi(argv[1]); rounds--;) {
    for (int i = 0; i < 4; i++) printf("%08x ", filter_signal(lengths[i]));
    printf("%08x\n", filter_image());
  }
  return 0;
}
