/* sources.h: a job's files become one module, which nothing changes afterwards. A single bitcode
 * file is opened lazily: its function bodies are read, and verified, when first needed. */
#pragma once

#include "core/job.h"
#include "runtime/cache.h"

#include <llvm-c/Core.h>

enum { INPUT_SIZE_LIMIT = 1 << 30 };

typedef struct {
  const char *cache_folder; /* NULL for no cache */
  bool debug_info;
} source_options;

typedef struct {
  LLVMModuleRef module;
  bool verified;
  cache_key key;                  /* covers all the IR */
  GPtrArray *libraries, *objects; /* the paths of the files that are machine code already */
} sources;

bool sources_load(sources *result, const job *j, const source_options *options, GError **error);

/* Reads and verifies a function's body, with an empty function pass manager of its module. Invalid
 * IR is one of LLVM's fatal errors. */
void sources_read_body(LLVMPassManagerRef reader, LLVMValueRef function);
