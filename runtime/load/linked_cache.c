#include "runtime/load/linked_cache.h"

#include "passes/llvm_errors.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>

static const sealed_format format = {"cache entry", "JTLINK", 1, "ay"};

LLVMModuleRef linked_cache_load(const char *folder, const cache_key *inputs,
                                LLVMContextRef context) {
  GVariant *entry = cache_load(folder, &format, inputs); /* for the module's lifetime */
  if (!entry) return NULL;
  g_auto(diagnostics) caught = {0};
  diagnostics_catch(&caught, context);
  LLVMContextSetDiscardValueNames(context, true);
  LLVMModuleRef module = NULL;
  LLVMGetBitcodeModuleInContext2(context,
                                 LLVMCreateMemoryBufferWithMemoryRange(g_variant_get_data(entry),
                                                                       g_variant_get_size(entry),
                                                                       "", false),
                                 &module);
  return module;
}

void linked_cache_store(const char *folder, const cache_key *inputs, LLVMModuleRef module) {
  LLVMMemoryBufferRef bitcode = LLVMWriteBitcodeToMemoryBuffer(module);
  cache_store(folder, &format, inputs,
              g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, LLVMGetBufferStart(bitcode),
                                        LLVMGetBufferSize(bitcode), 1));
  LLVMDisposeMemoryBuffer(bitcode);
}
