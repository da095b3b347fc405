/* Any bytes are read as an entry of compiled code, as they are and with the envelope repaired. The
 * machine code is not linked: only the folder's privacy can vouch for that. */
#include "runtime/tier/code_cache.h"
#include "tests/fuzz/runtime.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static char *folder;
  if (!folder) folder = cache_folder_new();
  engine *e = fuzzed_engine();
  const arena tables = e->program->space.tables;
  cache_key key = code_cache_key(e);
  g_autofree char *path = cache_path_new(folder, &key);
  file_write(path, data, size, NULL);
  g_autoptr(GVariant) unrepaired = cache_load(folder, &code_cache_format, &key);

  cache_store(folder, &code_cache_format, &key,
              fuzzed_value(&code_cache_format, data, size, sizeof key + SEALED_HEADER_SIZE));
  g_autofree standing *standings = g_new0(standing, e->program->function_count);
  code_cache_open(e, folder, standings);
  fuzzed_engine_rewind(e, tables);
  return 0;
}
