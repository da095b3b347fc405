/* runtime.h: the one program that a fuzzing process holds, for the targets that need an engine. */
#pragma once

#include "core/file.h"
#include "runtime/engine.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size); // NOLINT(*-identifier-naming)

/* The file that JITUNE_FUZZ_PROGRAM names, from whose runs the seeds come. */
static inline engine *fuzzed_engine(void) {
  static engine *opened;
  static char *files[2];
  if (opened) return opened;
  files[0] = g_strdup(g_getenv("JITUNE_FUZZ_PROGRAM"));
  if (!files[0]) g_error("set JITUNE_FUZZ_PROGRAM to a .c, .ll or .bc file");
  const plan o2 = plan_from_modifier(MODIFIER_O2);
  GError *error = NULL;
  opened =
      engine_open(&(job){.files = files}, &(engine_options){0}, policy_new_constant(&o2), &error);
  if (!opened) g_error("%s", error->message);
  return opened;
}

/* A floating value of the format's type from any bytes, less the envelope that seeds have. */
static inline GVariant *fuzzed_value(const sealed_format *format, const uint8_t *data, size_t size,
                                     size_t envelope) {
  size_t skipped = MIN(size, envelope);
  g_autoptr(GBytes) bytes = g_bytes_new(data + skipped, size - skipped);
  return g_variant_new_from_bytes(G_VARIANT_TYPE(format->type), bytes, FALSE);
}

enum { SEALED_HEADER_SIZE = 32 };

/* Takes back the counters that one input got. */
static inline void fuzzed_engine_rewind(engine *e, arena tables) {
  for (uint32_t f = 0; f < e->program->function_count; f++)
    the_channel()->functions[f] = (function_slot){0};
  e->program->space.tables = tables;
}
