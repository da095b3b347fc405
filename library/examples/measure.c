/* Compares learned plans with default<O2> on a module, through the public interface alone.
 *
 *     measure PROGRAM.bc O2|1|2|3 OBJECT
 *
 * Prints one line of CPU times, and writes the object code. A small module is compiled repeatedly,
 * and its best time counts. */
#include <jitune.h>
#include <llvm-c/Analysis.h>
#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { FEATURE_INSTRUCTIONS = 3 };
static const double REPEAT_MS = 60;

static void die(const char *message) {
  fprintf(stderr, "measure: %s\n", message);
  exit(EXIT_FAILURE);
}

static void check(LLVMErrorRef error) {
  if (error) die(LLVMGetErrorMessage(error));
}

static double cpu_ms(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static LLVMTargetMachineRef machine_new(LLVMModuleRef module, jitune_backend backend) {
  LLVMTargetMachineRef machine =
      LLVMCreateTargetMachine(LLVMGetTargetFromName("x86-64"), LLVMGetTarget(module), "", "",
                              backend.level, LLVMRelocPIC, LLVMCodeModelSmall);
  LLVMSetTargetMachineFastISel(machine, backend.fast_isel);
  return machine;
}

static void time_predictions(const jitune_model *model, const jitune_goal *goal,
                             LLVMModuleRef module) {
  double functions = 0, instructions = 0, features_ms = 0, predict_ms = 0;
  for (LLVMValueRef f = LLVMGetFirstFunction(module); f; f = LLVMGetNextFunction(f)) {
    if (LLVMIsDeclaration(f)) continue;
    jitune_features features;
    jitune_plan plan;
    double start = cpu_ms();
    check(jitune_get_features(f, &features));
    double described = cpu_ms();
    check(jitune_predict(model, &features, goal, &plan));
    predict_ms += cpu_ms() - described;
    features_ms += described - start;
    instructions += features.values[FEATURE_INSTRUCTIONS];
    functions++;
  }
  printf("functions=%.0f instructions=%.0f features_us=%.1f predict_us=%.1f ", functions,
         instructions, 1e3 * features_ms / functions, 1e3 * predict_ms / functions);
}

typedef struct {
  double passes_ms, backend_ms;
} timing;

/* Level 0 stands for default<O2>. */
static timing compile(LLVMModuleRef module, const jitune_model *model, const jitune_goal *goal,
                      const char *object) {
  jitune_backend backend = {.level = LLVMCodeGenLevelDefault};
  LLVMTargetMachineRef machine = machine_new(module, backend);
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  LLVMPassBuilderOptionsSetSLPVectorization(options, true);
  char *message = NULL;
  timing took;
  double start = cpu_ms();
  check(goal->level ? jitune_optimize_module(model, goal, module, machine, &backend)
                    : LLVMRunPasses(module, "default<O2>", machine, options));
  took.passes_ms = cpu_ms() - start;
  if (LLVMVerifyModule(module, LLVMReturnStatusAction, &message)) die(message);
  LLVMDisposeMessage(message);
  LLVMDisposePassBuilderOptions(options);
  LLVMDisposeTargetMachine(machine);

  machine = machine_new(module, backend);
  start = cpu_ms();
  if (LLVMTargetMachineEmitToFile(machine, module, object, LLVMObjectFile, &message)) die(message);
  took.backend_ms = cpu_ms() - start;
  LLVMDisposeTargetMachine(machine);
  return took;
}

int main(int argc, char **argv) {
  if (argc != 4) die("usage: measure PROGRAM.bc O2|1|2|3 OBJECT");
  LLVMInitializeNativeTarget();
  LLVMInitializeNativeAsmPrinter();
  LLVMInitializeNativeAsmParser();
  LLVMMemoryBufferRef buffer = NULL;
  char *message = NULL;
  if (LLVMCreateMemoryBufferWithContentsOfFile(argv[1], &buffer, &message)) die(message);
  jitune_model *model = NULL;
  check(jitune_model_new(NULL, &model));
  jitune_goal goal = {.level = (unsigned)strtoul(argv[2], NULL, 10)};
  if (!goal.level && strcmp(argv[2], "O2") != 0) die("the level is O2, 1, 2 or 3");

  timing best = {0};
  for (double start = cpu_ms(); best.passes_ms == 0 || cpu_ms() - start < REPEAT_MS;) {
    LLVMContextRef context = LLVMContextCreate();
    LLVMModuleRef module = NULL;
    if (LLVMParseIRInContext2(context, buffer, &module, &message)) die(message);
    if (goal.level && best.passes_ms == 0) time_predictions(model, &goal, module);
    timing took = compile(module, model, &goal, argv[3]);
    if (best.passes_ms == 0 || took.passes_ms + took.backend_ms < best.passes_ms + best.backend_ms)
      best = took;
    LLVMContextDispose(context);
  }
  printf("passes_ms=%.2f backend_ms=%.2f\n", best.passes_ms, best.backend_ms);
  return 0;
}
