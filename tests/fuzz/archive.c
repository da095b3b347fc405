/* Whatever decodes as an archive must train to a model that decodes, or be refused. */
#include "tests/fuzz/fuzz.h"
#include "train/train.h"

enum { FILE_HEADER_SIZE = 32, BATCH_HEADER_SIZE = 24 };

static void reseal(uint8_t *bytes, size_t size) {
  set_word(bytes + 16, size);
  set_word(bytes + 24, XXH3_64bits(bytes, 24));
  for (size_t at = FILE_HEADER_SIZE; size - at >= BATCH_HEADER_SIZE;) {
    size_t length =
        BATCH_HEADER_SIZE + word_at(bytes + at + 8) + word_at(bytes + at + 16) * sizeof(record);
    if (length < BATCH_HEADER_SIZE || length > size - at) return;
    set_word(bytes + at, XXH3_64bits_withSeed(bytes + at + 8, length - 8, at));
    at += length;
  }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  g_autofree uint8_t *bytes = g_memdup2(data, size);
  if (size >= FILE_HEADER_SIZE) reseal(bytes, size);
  g_autoptr(archive) a = archive_new();
  if (!archive_decode(a, bytes, size, "fuzz", NULL)) return 0;
  train_options options = train_default_options();
  options.learner = (learner)(XXH3_64bits(data, size) % LEARNER_COUNT);
  g_autoptr(model) trained = train_model(a, &options, NULL);
  if (!trained) return 0;
  g_autoptr(GBytes) encoded = model_encode(trained);
  g_autoptr(model) m = model_decode(encoded, "fuzz", NULL);
  assert(m);
  check_answers(m, &archive_record(a, 0)->features);
  return 0;
}
