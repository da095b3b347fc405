/* scan.h: features come from one pass over the instructions, which it leaves as they are. */
#pragma once

#include "core/feature.h"

#include <glib.h>
#include <llvm-c/Core.h>

/* The features of a function that has a body, alone: every call leaves the unit. */
features features_of_function(LLVMValueRef function);

/* The features of a function together with its imports, the other bodies in its module.
 * `block_runs` maps blocks to how often they run, as integers; without it, that is guessed. */
features features_of_unit(LLVMValueRef root, GHashTable *block_runs);

/* The features of a function together with some other bodies of its module. `calls` is the set of
 * call instructions that count as calls to those imports. */
features features_with_imports(LLVMValueRef root, const GPtrArray *imports, GHashTable *calls);
