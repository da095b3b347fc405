/* An ordinary LLJIT program, with learned plans where it would have run default<O2>.
 *
 *     lljit PROGRAM.bc [ARG...]
 *
 * It optimises each function of the program, reports the plan on standard error, and runs main. */
#include <jitune.h>
#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/LLJIT.h>
#include <stdio.h>
#include <stdlib.h>

static void die(const char *message) {
  fprintf(stderr, "lljit: %s\n", message);
  exit(EXIT_FAILURE);
}

static void check(LLVMErrorRef error) {
  if (error) die(LLVMGetErrorMessage(error));
}

static LLVMModuleRef read_module(LLVMContextRef context, const char *path) {
  LLVMMemoryBufferRef buffer = NULL;
  LLVMModuleRef module = NULL;
  char *message = NULL;
  if (LLVMCreateMemoryBufferWithContentsOfFile(path, &buffer, &message) ||
      LLVMParseIRInContext2(context, buffer, &module, &message))
    die(message);
  LLVMDisposeMemoryBuffer(buffer);
  return module;
}

static LLVMTargetMachineRef machine_new(LLVMModuleRef module, jitune_backend backend) {
  LLVMTargetRef target = NULL;
  char *message = NULL;
  if (LLVMGetTargetFromTriple(LLVMGetTarget(module), &target, &message)) die(message);
  LLVMTargetMachineRef machine = LLVMCreateTargetMachine(
      target, LLVMGetTarget(module), "", "", backend.level, LLVMRelocPIC, LLVMCodeModelSmall);
  LLVMSetTargetMachineFastISel(machine, backend.fast_isel);
  return machine;
}

/* Returns a back end that is good enough for every function. jitune_optimize_module() does all
 * this in one call. */
static jitune_backend optimize(LLVMModuleRef module) {
  jitune_model *model = NULL;
  check(jitune_model_new(NULL, &model));
  LLVMTargetMachineRef machine =
      machine_new(module, (jitune_backend){.level = LLVMCodeGenLevelDefault});
  jitune_backend backend = {.level = LLVMCodeGenLevelNone, .fast_isel = true};
  const jitune_goal goal = {.hotness_ms = 20};

  for (LLVMValueRef f = LLVMGetFirstFunction(module); f; f = LLVMGetNextFunction(f)) {
    if (LLVMIsDeclaration(f)) continue;
    jitune_features features;
    jitune_plan plan;
    check(jitune_get_features(f, &features));
    check(jitune_predict(model, &features, &goal, &plan));
    check(jitune_apply(&plan, f, machine));
    fprintf(stderr, "%s: 0x%llx\n", features.function, (unsigned long long)plan.modifier);
    if (plan.backend.level > backend.level) backend.level = plan.backend.level;
    backend.fast_isel &= plan.backend.fast_isel;
  }

  LLVMDisposeTargetMachine(machine);
  jitune_model_free(model);
  return backend;
}

int main(int argc, char **argv) {
  if (argc < 2) die("usage: lljit PROGRAM.bc [ARG...]");
  LLVMInitializeNativeTarget();
  LLVMInitializeNativeAsmPrinter();
  LLVMContextRef context = LLVMContextCreate();
  LLVMModuleRef module = read_module(context, argv[1]);
  jitune_backend backend = optimize(module);

  LLVMOrcLLJITBuilderRef builder = LLVMOrcCreateLLJITBuilder();
  LLVMOrcLLJITBuilderSetJITTargetMachineBuilder(
      builder, LLVMOrcJITTargetMachineBuilderCreateFromTargetMachine(machine_new(module, backend)));
  LLVMOrcLLJITRef jit = NULL;
  check(LLVMOrcCreateLLJIT(&jit, builder));
  LLVMOrcThreadSafeContextRef shared = LLVMOrcCreateNewThreadSafeContextFromLLVMContext(context);
  check(LLVMOrcLLJITAddLLVMIRModule(jit, LLVMOrcLLJITGetMainJITDylib(jit),
                                    LLVMOrcCreateNewThreadSafeModule(module, shared)));
  LLVMOrcDisposeThreadSafeContext(shared);

  LLVMOrcExecutorAddress address = 0;
  check(LLVMOrcLLJITLookup(jit, &address, "main"));
  int status = ((int (*)(int, char **))address)(argc - 1, argv + 1);
  check(LLVMOrcDisposeLLJIT(jit));
  return status;
}
