/* Whatever decodes as a model must answer, explain and export. */
#include "tests/fuzz/fuzz.h"
#include "train/export.h"

enum { HEADER_SIZE = 32 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  uint8_t *copy = g_memdup2(data, size);
  if (size >= HEADER_SIZE) {
    set_word(copy + 16, size - HEADER_SIZE);
    set_word(copy + 24, XXH3_64bits(copy + HEADER_SIZE, size - HEADER_SIZE));
  }
  g_autoptr(GBytes) bytes = g_bytes_new_take(copy, size);
  g_autoptr(model) m = model_decode(bytes, "fuzz", NULL);
  if (!m) return 0;
  features vector = {0};
  for (feature f = 0; f < FEATURE_COUNT; f++) features_add(&vector, f, data[size - 1 - f]);
  check_answers(m, &vector);
  g_free(model_summary_new(m));
  g_free(export_rules_new(m, "fuzz", NULL));
  return 0;
}
