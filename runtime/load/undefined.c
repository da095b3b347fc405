#include "runtime/load/undefined.h"

#include "features/ir.h"
#include "runtime/channel.h"

enum { NAMES_SHOWN = 5 };

static void called_anyway(void) { channel_exit_with("the program called an undefined function"); }

/* A copy of the whole program, without the code that simple optimisations prove dead. */
static LLVMModuleRef pruned_copy_new(program *p, compiler *c, GError **error) {
  FOR_EACH_FUNCTION (function, p->module)
    if (!LLVMIsDeclaration(function)) program_body(p, program_symbol(p, function));
  LLVMModuleRef copy = LLVMCloneModule(p->module);
  const plan prune = {.passes =
                          "always-inline,function(sroa,early-cse,simplifycfg),ipsccp,globalopt,"
                          "function(lower-constant-intrinsics,instsimplify,simplifycfg),"
                          "globaldce"};
  if (compiler_run_passes(c, copy, &prune, error)) return copy;
  LLVMDisposeModule(copy);
  return NULL;
}

static bool is_used(LLVMModuleRef module, const symbol *s) {
  LLVMValueRef global = LLVMIsAFunction(s->value) ? LLVMGetNamedFunction(module, ir_name(s->value))
                                                  : LLVMGetNamedGlobal(module, ir_name(s->value));
  return global && LLVMGetFirstUse(global);
}

bool undefined_resolve(program *p, compiler *c, GError **error) {
  LLVMModuleRef pruned = NULL;
  g_autoptr(GString) names = g_string_new(NULL);
  unsigned missing = 0;
  for (symbol *s = p->symbols + p->function_count; s < p->symbols + p->symbol_count; s++) {
    if (s->kind != SYMBOL_UNDEFINED && s->kind != SYMBOL_ABSENT && s->kind != SYMBOL_EXTERNAL)
      continue;
    const char *name = program_link_name(s->value);
    uintptr_t provided = (uintptr_t)g_hash_table_lookup(p->linker_symbols, name);
    if (provided) {
      s->kind = SYMBOL_EXTERNAL;
      s->address = provided;
    }
    if (s->kind != SYMBOL_UNDEFINED) continue;
    if (!pruned && !(pruned = pruned_copy_new(p, c, error))) return false;
    if (is_used(pruned, s) && missing++ < NAMES_SHOWN)
      g_string_append_printf(names, "%s'%s'", names->len ? ", " : "", name);
    s->address = (uintptr_t)called_anyway;
  }
  if (pruned) LLVMDisposeModule(pruned);
  if (missing > NAMES_SHOWN) g_string_append_printf(names, " and %u more", missing - NAMES_SHOWN);
  return !missing || fail(error, "undefined symbol%s %s; is a file or an -l option missing?",
                          missing > 1 ? "s" : "", names->str);
}
