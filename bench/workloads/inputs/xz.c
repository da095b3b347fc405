// Compresses slices of a file with a fast and a thorough preset and restores them.
// Usage: xz FILE ROUNDS
#include "driver.h"
#include "lzma.h"

enum { SLICE = 160000 };
static uint8_t packed[2 * SLICE], restored[SLICE];

static void round_trip(const char *slice, int preset) {
  lzma_options_lzma options;
  if (lzma_lzma_preset(&options, preset)) exit(1);
  options.dict_size = 1 << 18;
  lzma_filter filters[] = {{LZMA_FILTER_LZMA2, &options}, {LZMA_VLI_UNKNOWN}};
  size_t length = 0, used = 0, plain = 0;
  if (lzma_raw_buffer_encode(filters, NULL, (const uint8_t *)slice, SLICE, packed, &length,
                             sizeof packed) ||
      lzma_raw_buffer_decode(filters, NULL, packed, &used, length, restored, &plain, SLICE) ||
      memcmp(slice, restored, SLICE))
    exit(1);
  printf("%d %zu %08x\n", preset, length, fold(0, packed, length));
}

int main(int argc, char **argv) {
  if (argc != 3) return 2;
  size_t size;
  char *text = slurp(argv[1], &size);
  for (int rounds = atoi(argv[2]); rounds--;) {
    const char *slice = text + below(size - SLICE);
    round_trip(slice, 1);
    round_trip(slice, 6);
  }
  return 0;
}
