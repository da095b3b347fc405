/* compiler.h: a plan and a module in, x86-64 object code out. A plan's back-end steps are global
 * LLVM options, so a process uses one compiler, from one thread. */
#pragma once

#include "core/plan.h"

#include <llvm-c/TargetMachine.h>

#define COMPILER_TRIPLE "x86_64-pc-linux-gnu"
#define COMPILER_DATA_LAYOUT \
  "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"

typedef struct compiler compiler;

compiler *compiler_new(void);
void compiler_free(compiler *c);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(compiler, compiler_free)

/* A target machine like the baseline's, for the caller to own. */
LLVMTargetMachineRef compiler_machine_new(void);

bool compiler_run_passes(compiler *c, LLVMModuleRef module, const plan *p, GError **error);

/* The code addresses hidden symbols in 32 bits, so they and it must lie below 2 GB. */
GBytes *compiler_emit(compiler *c, LLVMModuleRef module, const plan *p, GError **error);

/* Whether LLVM accepts the plan's pass string. */
bool compiler_check_plan(compiler *c, const plan *p, GError **error);
