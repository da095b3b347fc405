#include "passes/run.h"

#include "passes/llvm_errors.h"

#include <llvm-c/Transforms/PassBuilder.h>

bool passes_run(LLVMModuleRef module, const plan *p, LLVMTargetMachineRef machine, GError **error) {
  g_autofree char *passes = plan_passes_new(p);
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  /* As opt and clang do, from -O2 on. */
  bool vectorize = p->codegen_level != 1;
  LLVMPassBuilderOptionsSetLoopVectorization(options, vectorize);
  LLVMPassBuilderOptionsSetSLPVectorization(options, vectorize);
  g_auto(diagnostics) caught = {0};
  diagnostics_catch(&caught, LLVMGetModuleContext(module));
  LLVMErrorRef failure = LLVMRunPasses(module, passes, machine, options);
  LLVMDisposePassBuilderOptions(options);
  return llvm_succeeded(failure, error) && diagnostics_clean(&caught, error);
}
