/* linked_cache.h: text IR and several files must be parsed whole. Once verified and linked, they
 * are kept as one piece of bitcode, which later runs open lazily. */
#pragma once

#include "runtime/cache.h"

#include <llvm-c/Core.h>

/* `inputs` covers all of the IR. NULL if there is no entry. */
LLVMModuleRef linked_cache_load(const char *folder, const cache_key *inputs,
                                LLVMContextRef context);
void linked_cache_store(const char *folder, const cache_key *inputs, LLVMModuleRef module);
