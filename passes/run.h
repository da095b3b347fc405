/* run.h: a plan's passes, on any module and target machine. They set none of LLVM's options. */
#pragma once

#include "core/plan.h"

#include <llvm-c/TargetMachine.h>

bool passes_run(LLVMModuleRef module, const plan *p, LLVMTargetMachineRef machine, GError **error);
