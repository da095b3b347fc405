/* Any request gets a valid modifier, and any reply gives one or is refused. */
#include "train/protocol.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  modifier reply = 0;
  if (protocol_decode_reply(data, size, &reply, NULL)) assert(reply <= MODIFIER_O2);
  request r;
  if (size < sizeof r) return 0;
  memcpy(&r, data, sizeof r);
  features vector = protocol_decode_request(&r);
  for (feature f = 0; f < FEATURE_COUNT; f++)
    assert(vector.value[f] == MIN(r.value[f], feature_limit(f)));
  g_autoptr(model) m = model_load(NULL, NULL);
  check_answers(m, &vector);
  return 0;
}
