/* jitune.h: learned optimisation plans for any program that uses LLVM 22.
 *
 * The library calls the host's own LLVM, sets none of its options, and neither prints nor exits.
 * A function that can fail returns an LLVMErrorRef: NULL, or an error for the caller to consume.
 * IR must be valid, as for LLVM's passes. Threads may share models, features and plans; as always,
 * an LLVM context or a target machine serves one thread at a time. */
#ifndef JITUNE_H
#define JITUNE_H

#include <llvm-c/Error.h>
#include <llvm-c/TargetMachine.h>
#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct jitune_model jitune_model;

/* Reads a file from `jitune train` or `jitune tune`. A NULL path gives the embedded model. */
LLVMErrorRef jitune_model_new(const char *path, jitune_model **result);
void jitune_model_free(jitune_model *model);

enum { JITUNE_FEATURE_COUNT = 71 };

typedef struct {
  const char *function; /* its name, borrowed from LLVM, or NULL; a model may pin a plan to it */
  uint32_t values[JITUNE_FEATURE_COUNT];
} jitune_features;

/* Describes a function together with the callees that jitune_apply() would inline. */
LLVMErrorRef jitune_get_features(LLVMValueRef function, jitune_features *result);

/* NULL from JITUNE_FEATURE_COUNT on. */
const char *jitune_feature_name(unsigned index);

/* How much a function matters. Give a level or a hotness, and leave the rest 0. */
typedef struct {
  unsigned level;    /* it will run for 1: under 30 ms; 2: 30 to 250 ms; 3: longer */
  double hotness_ms; /* how long it will run in all, as -O2 code */
  double balance;    /* the ms of compile time worth 1 ms of run time; 0 for the model's own */
} jitune_goal;

/* How to generate code. The host applies as much of this as it likes; any part is safe alone. */
typedef struct {
  LLVMCodeGenOptLevel level; /* for LLVMCreateTargetMachine */
  bool fast_isel;            /* for LLVMSetTargetMachineFastISel */
  const char *options;       /* LLVM's global options for the rest, between spaces, or "" */
} jitune_backend;

/* A plain value with nothing to free. Its strings last as long as the process. */
typedef struct {
  const char *passes;       /* for a module, as `opt -passes=` and LLVMRunPasses take them */
  const char *pass_options; /* LLVM's global options that a pinned plan was tuned with, or "" */
  uint64_t modifier;        /* the steps kept; `jitune explain 0xHEX` lists them */
  jitune_backend backend;
  double compile_ms; /* predicted, with the back end; 0 unless the plan comes from a model */
  double slowdown;   /* predicted run time over that of -O2 code; likewise */
} jitune_plan;

LLVMErrorRef jitune_predict(const jitune_model *model, const jitune_features *features,
                            const jitune_goal *goal, jitune_plan *result);

/* Reads O0 to O3, 0xHEX or passes=STRING, as `jitune run --plan` does. */
LLVMErrorRef jitune_parse_plan(const char *text, jitune_plan *result);

/* Runs the plan's passes on this function alone, inlining small callees if the plan inlines.
 * The function keeps its identity and signature, and the rest of its module stays as it is, but
 * for what the new code needs: declarations, tables, the parts of a coroutine. Passes take their
 * costs from the machine; without one they do not vectorise. */
LLVMErrorRef jitune_apply(const jitune_plan *plan, LLVMValueRef function,
                          LLVMTargetMachineRef machine);

/* Takes the place of LLVMRunPasses(module, "default<O2>", ...): gives each function its own plan,
 * once, and deletes what is then unused. The goal holds for each function. Unless it is NULL,
 * `backend` gets the settings for the module as a whole. */
LLVMErrorRef jitune_optimize_module(const jitune_model *model, const jitune_goal *goal,
                                    LLVMModuleRef module, LLVMTargetMachineRef machine,
                                    jitune_backend *backend);

#ifdef __cplusplus
}
#endif

#endif
