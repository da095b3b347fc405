/* Whatever counts a profile holds, the units that they steer are valid IR. */
#include "runtime/tier/profiles.h"
#include "tests/fuzz/runtime.h"

#include <llvm-c/Analysis.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  g_autoptr(GBytes) bytes = g_bytes_new(data, size);
  g_autoptr(GVariant) unrepaired = sealed_decode(&profile_format, bytes, "fuzz", NULL);
  engine *e = fuzzed_engine();
  const arena tables = e->program->space.tables;
  g_autoptr(GVariant) profile =
      g_variant_ref_sink(fuzzed_value(&profile_format, data, size, SEALED_HEADER_SIZE));
  g_autofree standing *standings = g_new0(standing, e->program->function_count);
  profiles_apply(e, profile, standings);
  for (uint32_t f = 0; f < e->program->function_count; f++) {
    order o = {f, NO_LOOP, standings[f].level, .hints = {.hotness_ms = standings[f].hotness_ms}};
    g_auto(order_unit) extracted = {0};
    if (o.level && order_extract(e->program, &o, &extracted, NULL))
      LLVMVerifyModule(extracted.unit->module, LLVMAbortProcessAction, NULL);
  }
  g_variant_unref(g_variant_ref_sink(profiles_capture(e, standings)));
  fuzzed_engine_rewind(e, tables);
  return 0;
}
