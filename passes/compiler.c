#include "passes/compiler.h"

#include "core/pipeline.h"
#include "passes/llvm_errors.h"
#include "passes/run.h"

#include <llvm-c/Support.h>
#include <string.h>

enum { CODEGEN_LEVELS = 4 };

struct compiler {
  LLVMTargetMachineRef machines[CODEGEN_LEVELS][2][2]; /* by level, FastISel, PIC */
  modifier switched;                                   /* what LLVM's options say now */
  char *options;                                       /* and the plan's own among them */
};

static LLVMTargetMachineRef machine_new(unsigned level, bool fast_isel, bool pic) {
  LLVMTargetMachineRef machine = LLVMCreateTargetMachine(
      LLVMGetTargetFromName("x86-64"), COMPILER_TRIPLE, "x86-64", "", (LLVMCodeGenOptLevel)level,
      pic ? LLVMRelocPIC : LLVMRelocStatic, LLVMCodeModelSmall);
  LLVMSetTargetMachineFastISel(machine, fast_isel);
  return machine;
}

LLVMTargetMachineRef compiler_machine_new(void) { return machine_new(0, true, true); }

/* Otherwise invalid IR with debug info aborts inside the parser. */
#define STANDING_OPTIONS "jitune -disable-auto-upgrade-debug-info"

static void parse_options(const char *text) {
  g_auto(GStrv) words = g_strsplit(text, " ", -1);
  LLVMParseCommandLineOptions((int)g_strv_length(words), (const char *const *)words, "");
}

compiler *compiler_new(void) {
  LLVMInitializeX86TargetInfo();
  LLVMInitializeX86Target();
  LLVMInitializeX86TargetMC();
  LLVMInitializeX86AsmPrinter();
  LLVMInitializeX86AsmParser();
  parse_options(STANDING_OPTIONS);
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

static void dispose_machines(compiler *c) {
  for (unsigned level = 0; level < CODEGEN_LEVELS; level++)
    for (unsigned kind = 0; kind < 4; kind++)
      if (c->machines[level][kind / 2][kind % 2])
        LLVMDisposeTargetMachine(c->machines[level][kind / 2][kind % 2]);
  memset((void *)c->machines, 0, sizeof c->machines);
}

/* llvm::cl::ResetAllOptionOccurrences, which the C API lacks. Many options count as set once they
 * have been named, whatever value follows. */
void llvm_reset_options(void) __asm__("_ZN4llvm2cl25ResetAllOptionOccurrencesEv");

static void use_options_of(compiler *c, const plan *p) {
  const char *passes = p->pass_options, *backend = p->backend_options;
  g_autofree char *options = passes && backend ? g_strjoin(" ", passes, backend, NULL)
                                               : g_strdup(passes ? passes : backend);
  if (g_strcmp0(options, c->options) == 0) return;
  llvm_reset_options();
  parse_options(STANDING_OPTIONS);
  g_autofree char *line = g_strjoin(" ", "jitune", options, NULL);
  parse_options(line);
  c->switched = MODIFIER_O2;
  g_free(c->options);
  c->options = g_steal_pointer(&options);
  dispose_machines(c); /* they have read some options for good */
}

void compiler_free(compiler *c) {
  use_options_of(c, &(plan){0});
  switch_back_end(c, MODIFIER_O2);
  dispose_machines(c);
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
  use_options_of(c, p);
  return passes_run(module, p, machine_for(c, module, p), error);
}

static void dispose_buffer(void *buffer) { LLVMDisposeMemoryBuffer(buffer); }

GBytes *compiler_emit(compiler *c, LLVMModuleRef module, const plan *p, GError **error) {
  use_options_of(c, p);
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
