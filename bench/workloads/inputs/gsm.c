// Encodes and decodes a synthetic voice. Usage: gsm SECONDS
#include "gsm.h"
#include "driver.h"

enum { FRAME = 160, FRAMES_A_SECOND = 50 };

// Pulses and noise through a resonator.
static gsm_signal voice(int pitch, int resonance) {
  static int phase, last, before;
  phase = (phase + 1) % pitch;
  int sample = (phase ? 0 : 3000) + (int)below(200) - 100 + (resonance * last - 230 * before) / 256;
  before = last;
  return last = sample;
}

int main(int argc, char **argv) {
  if (argc != 2) return 2;
  gsm encoder = gsm_create(), decoder = gsm_create();
  for (int seconds = atoi(argv[1]); seconds--;) {
    unsigned sum = 0;
    for (int frame = 0; frame < FRAMES_A_SECOND; frame++) {
      gsm_signal samples[FRAME];
      gsm_frame packed;
      int pitch = 40 + below(60), resonance = 200 + below(240);
      for (int i = 0; i < FRAME; i++) samples[i] = voice(pitch, resonance);
      gsm_encode(encoder, samples, packed);
      if (gsm_decode(decoder, packed, samples)) return 1;
      sum = fold(fold(sum, packed, sizeof packed), samples, sizeof samples);
    }
    printf("%08x\n", sum);
  }
  return 0;
}
