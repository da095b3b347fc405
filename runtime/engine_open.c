/* Loading: everything that happens before the guest and the compiler part ways. */
#include "runtime/clock.h"
#include "runtime/engine.h"
#include "runtime/link/elf_file.h"
#include "runtime/load/constants.h"
#include "runtime/load/data.h"
#include "runtime/load/exports.h"
#include "runtime/load/interpose.h"
#include "runtime/load/undefined.h"

#include <sched.h>
#include <unistd.h>

enum { MOST_WORKERS = 8 };

static bool compile_assembly(engine *e, GBytes **object, GError **error) {
  size_t length = 0;
  const char *text = LLVMGetModuleInlineAsm(e->program->module, &length);
  if (!length) return true;
  g_autoptr(unit) u = unit_new(e->program, false);
  /* ORC links an object when one of its global symbols is looked up. */
  static const char anchor[] = ".text\n.globl jt.assembly\njt.assembly:\n";
  LLVMSetModuleInlineAsm2(u->module, anchor, sizeof anchor - 1);
  LLVMAppendModuleInlineAsm(u->module, text, length);
  const plan baseline = plan_from_modifier(MODIFIER_BASELINE);
  return (*object = unit_compile(u, e->compiler, &baseline, error));
}

static size_t data_size_of(GBytes *object) {
  if (!object) return 0;
  elf_file file = elf_view(g_bytes_get_data(object, NULL));
  return elf_size_of(&file, SHF_WRITE) + SPACE_PAGE;
}

static bool place_and_link(engine *e, GError **error) {
  program *p = e->program;
  g_autoptr(GBytes) assembly = NULL;
  if (!compile_assembly(e, &assembly, error)) return false;
  if (!data_place(p, data_size_of(assembly) + data_size_of(p->objects), &e->image, error))
    return false;
  e->stubs = stubs_new(p, &e->image);
  e->linker = linker_new(p, e->loop_slots);
  return (!assembly || linker_link_native(e->linker, assembly, true, error)) &&
         (!p->objects || linker_link_native(e->linker, p->objects, false, error)) &&
         undefined_resolve(p, e->compiler, error) && exports_complete(p, error);
}

static bool find_main(engine *e, GError **error) {
  LLVMValueRef main = program_global_named(e->program, "main");
  const symbol *s = main ? program_symbol(e->program, main) : NULL;
  if (!main || (s && s->kind != SYMBOL_FUNCTION)) return fail(error, "defines no function 'main'");
  e->image.main = constant_value(e->program, main);
  return true;
}

engine *engine_open(const job *j, const engine_options *options, policy *chooser, GError **error) {
  engine *e = g_new(engine, 1);
  *e = (engine){.options = *options,
                .policy = chooser,
                .guest = getpid(),
                .started_ms = wall_ms(),
                .compiler = compiler_new()};
  if (!(e->program = program_open(j, &options->sources, error))) {
    g_free(e);
    return NULL;
  }
  e->options.llvm_baseline |= e->program->debug_info; /* only LLVM writes debug info */
  e->functions = g_new0(function_state, e->program->function_count);
  e->loop_slots = g_new0(loop_slot *, e->program->function_count);
  e->log = g_array_new(FALSE, FALSE, sizeof(compilation));
  if (!find_main(e, error) || !place_and_link(e, error)) {
    g_prefix_error(error, "%s: ", e->program->file);
    g_free(e);
    return NULL;
  }
  data_fill(e->program, &e->image);
  e->image.debugged = e->program->debug_info;
  e->image.program = e->program;
  e->image.interpose = interpose_program;
  cpu_set_t allowed;
  unsigned cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                       ? (unsigned)CPU_COUNT(&allowed)
                       : MOST_WORKERS;
  e->spare_core = cores > 1;
  e->workers = workers_new(e->program, e->compiler, chooser, CLAMP(cores - 1, 1, MOST_WORKERS));
  return e;
}
