// Encodes synthetic pictures with and without loss, and decodes them. Usage: webp ROUNDS
#include "driver.h"
#include "src/webp/decode.h"
#include "src/webp/encode.h"

enum { SIDE = 256, STRIDE = 3 * SIDE };
static uint8_t picture[SIDE * STRIDE];

// Gradients, rings and a noisy corner.
static void paint(void) {
  int centre = below(SIDE), spacing = 20 + below(60);
  for (int y = 0; y < SIDE; y++)
    for (int x = 0; x < SIDE; x++) {
      uint8_t *pixel = picture + y * STRIDE + 3 * x;
      pixel[0] = ((x - centre) * (x - centre) + y * y) / spacing;
      pixel[1] = (x + y) / 3 + (x > y ? below(16) : 0);
      pixel[2] = (x / 24 + y / 16) % 2 ? y : 200;
    }
}

static void decode(uint8_t *packed, size_t size) {
  int width, height;
  uint8_t *pixels = WebPDecodeRGB(packed, size, &width, &height);
  if (!pixels) exit(1);
  printf("%zu %08x\n", size, fold(0, pixels, 3 * width * height));
  WebPFree(pixels);
  WebPFree(packed);
}

int main(int argc, char **argv) {
  if (argc != 2) return 2;
  for (int rounds = atoi(argv[1]); rounds--;) {
    uint8_t *packed;
    size_t size;
    paint();
    for (int quality = 30; quality <= 90; quality += 30) {
      size = WebPEncodeRGB(picture, SIDE, SIDE, STRIDE, quality, &packed);
      decode(packed, size);
    }
    size = WebPEncodeLosslessRGB(picture, SIDE / 2, SIDE / 2, STRIDE, &packed);
    decode(packed, size);
  }
  return 0;
}
