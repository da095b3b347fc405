#include "passes/compiler.h"

#include "core/pipeline.h"
#include "passes/llvm_errors.h"
#include "passes/run.h"

#include <llvm-c/Support.h>

enum { CODEGEN_LEVELS = 4 };

struct compiler {
  LLVMTargetMachineRef machines[CODEGEN_LEVELS][2][2]; /* by level, FastISel, PIC */
  modifier switched;                                   /* what LLVM's options say now */
};

static LLVMTargetMachineRef machine_new(unsigned level, bool fast_isel, bool pic) {
  LLVMTargetMachineRef machine = LLVMCreateTargetMachine(
      LLVMGetTargetFromName("x86-64"), COMPILER_TRIPLE, "x86-64", "", (LLVMCodeGenOptLevel)level,
      pic ? LLVMRelocPIC : LLVMRelocStatic, LLVMCodeModelSmall);
  LLVMSetTargetMachineFastISel(machine, fast_isel);
  return machine;
}

LLVMTargetMachineRef compiler_machine_new(void) { return machine_new(0, true, true); }

compiler *compiler_new(void) {
  LLVMInitializeX86TargetInfo();
  LLVMInitializeX86Target();
  LLVMInitializeX86TargetMC();
  LLVMInitializeX86AsmPrinter();
  LLVMInitializeX86AsmParser();
  /* Otherwise invalid IR with debug info aborts inside the parser. */
  LLVMParseCommandLineOptions(2, (const char *[]){"jitune", "-disable-auto-upgrade-debug-info"},
                              "");
  compiler *c = g_new0(compiler, 1);
  c->switched = MODIFIER_O2;
  return c;
}

static void switch_back_end(compiler *c, modifier m) {
  g_autoptr(GPtrArray) words = g_ptr_array_new();
  g_ptr_array_add(words, "jitune");
  for (unsigned i = 0; i < backend_switch_count; i++) {
    const backend_switch *option = &backend_switches[i];
    if (modifier_keeps(m ^ c->switched, option->step))
      g_ptr_array_add(words,
                      (char *)(modifier_keeps(m, option->step) ? option->keep : option->drop));
  }
  if (words->len > 1)
    LLVMParseCommandLineOptions((int)words->len, (const char *const *)words->pdata, "");
  c->switched = m;
}

void compiler_free(compiler *c) {
  switch_back_end(c, MODIFIER_O2);
  for (unsigned level = 0; level < CODEGEN_LEVELS; level++)
    for (unsigned kind = 0; kind < 4; kind++)
      if (c->machines[level][kind / 2][kind % 2])
        LLVMDisposeTargetMachine(c->machines[level][kind / 2][kind % 2]);
  g_free(c);
}

/* Absolute addressing is the fastest, but exception tables made that way cannot reach the type
 * information and personality routines of shared libraries. */
static bool needs_pic(LLVMModuleRef module) {
  for (LLVMValueRef f = LLVMGetFirstFunction(module); f; f = LLVMGetNextFunction(f))
    if (LLVMHasPersonalityFn(f)) return true;
  return false;
}

static LLVMTargetMachineRef machine_for(compiler *c, LLVMModuleRef module, const plan *p) {
  bool fast_isel = !p->codegen_level || !modifier_keeps(p->modifier, STEP_SELECTION_DAG);
  bool pic = needs_pic(module);
  LLVMTargetMachineRef *machine = &c->machines[p->codegen_level][fast_isel][pic];
  if (!*machine) *machine = machine_new(p->codegen_level, fast_isel, pic);
  return *machine;
}

bool compiler_run_passes(compiler *c, LLVMModuleRef module, const plan *p, GError **error) {
  return passes_run(module, p, machine_for(c, module, p), error);
}

static void dispose_buffer(void *buffer) { LLVMDisposeMemoryBuffer(buffer); }

GBytes *compiler_emit(compiler *c, LLVMModuleRef module, const plan *p, GError **error) {
  /* The unoptimising back end ignores every switch but the allocator's. */
  switch_back_end(c, p->codegen_level ? p->modifier : c->switched & ~STEP_BIT(STEP_GREEDY));
  g_auto(diagnostics) caught = {0};
  diagnostics_catch(&caught, LLVMGetModuleContext(module));
  char *message = NULL;
  LLVMMemoryBufferRef buffer = NULL;
  if (LLVMTargetMachineEmitToMemoryBuffer(machine_for(c, module, p), module, LLVMObjectFile,
                                          &message, &buffer)) {
    llvm_take_message(message, error);
    return NULL;
  }
  g_autoptr(GBytes) object = g_bytes_new_with_free_func(
      LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer), dispose_buffer, buffer);
  return diagnostics_clean(&caught, error) ? g_steal_pointer(&object) : NULL;
}

bool compiler_check_plan(compiler *c, const plan *p, GError **error) {
  LLVMContextRef context = LLVMContextCreate();
  bool accepted = compiler_run_passes(c, LLVMModuleCreateWithNameInContext("", context), p, error);
  LLVMContextDispose(context);
  return accepted;
}
