#include "runtime/load/undefined.h"

#include "features/ir.h"
#include "runtime/channel.h"

enum { NAMES_SHOWN = 5 };

static void called_anyway(void) { channel_exit_with("the program called an undefined function"); }

/* The symbol's counterpart in a copy of the program, if that still uses it. */
static LLVMValueRef used_in(LLVMModuleRef copy, const symbol *s) {
  LLVMValueRef global = LLVMIsAFunction(s->value) ? LLVMGetNamedFunction(copy, ir_name(s->value))
                                                  : LLVMGetNamedGlobal(copy, ir_name(s->value));
  return global && LLVMGetFirstUse(global) ? global : NULL;
}

/* Keeps -O2 to the functions that use the symbols; returns whether there are any. */
static bool spare_other_functions(LLVMModuleRef copy, const GPtrArray *undefined) {
  g_autoptr(GHashTable) users = g_hash_table_new(NULL, NULL);
  for (unsigned i = 0; i < undefined->len; i++) {
    LLVMValueRef global = used_in(copy, undefined->pdata[i]);
    if (!global) continue;
    FOR_EACH_USE (use, global)
      if (LLVMIsAInstruction(LLVMGetUser(use)))
        g_hash_table_add(users,
                         LLVMGetBasicBlockParent(LLVMGetInstructionParent(LLVMGetUser(use))));
  }
  LLVMAttributeRef optnone =
      LLVMCreateEnumAttribute(LLVMGetModuleContext(copy), ir_attribute_kind("optnone"), 0);
  FOR_EACH_FUNCTION (function, copy)
    if (!LLVMIsDeclaration(function) && !g_hash_table_contains(users, function))
      LLVMAddAttributeAtIndex(function, IR_FUNCTION_INDEX, optnone);
  return g_hash_table_size(users);
}

/* A copy of the whole program, without the code that optimisation proves dead. */
static LLVMModuleRef pruned_copy_new(program *p, compiler *c, const GPtrArray *undefined,
                                     GError **error) {
  for (uint32_t f = 0; f < p->function_count; f++) program_body(p, &p->symbols[f]);
  LLVMModuleRef copy = LLVMCloneModule(p->module);
  const plan quick = {.passes = "always-inline,function(sroa,early-cse,simplifycfg),ipsccp,"
                                "globalopt,function(instsimplify,simplifycfg),globaldce"};
  const plan thorough = {.passes = "default<O2>"};
  if (compiler_run_passes(c, copy, &quick, error) &&
      (!spare_other_functions(copy, undefined) || compiler_run_passes(c, copy, &thorough, error)))
    return copy;
  LLVMDisposeModule(copy);
  return NULL;
}

static GPtrArray *bind_and_list_undefined(program *p) {
  GPtrArray *undefined = g_ptr_array_new();
  for (symbol *s = p->symbols + p->function_count; s < p->symbols + p->symbol_count; s++) {
    if (s->kind != SYMBOL_UNDEFINED && s->kind != SYMBOL_ABSENT && s->kind != SYMBOL_EXTERNAL)
      continue;
    uintptr_t provided =
        (uintptr_t)g_hash_table_lookup(p->linker_symbols, program_link_name(s->value));
    if (provided) {
      s->kind = SYMBOL_EXTERNAL;
      s->address = provided;
    } else if (s->kind == SYMBOL_UNDEFINED) {
      s->address = (uintptr_t)called_anyway;
      g_ptr_array_add(undefined, s);
    }
  }
  return undefined;
}

bool undefined_resolve(program *p, compiler *c, GError **error) {
  g_autoptr(GPtrArray) undefined = bind_and_list_undefined(p);
  if (!undefined->len) return true;
  LLVMModuleRef pruned = pruned_copy_new(p, c, undefined, error);
  if (!pruned) return false;
  g_autoptr(GString) names = g_string_new(NULL);
  unsigned missing = 0;
  for (unsigned i = 0; i < undefined->len; i++) {
    const symbol *s = undefined->pdata[i];
    if (used_in(pruned, s) && missing++ < NAMES_SHOWN)
      g_string_append_printf(names, "%s'%s'", names->len ? ", " : "", program_link_name(s->value));
  }
  LLVMDisposeModule(pruned);
  if (missing > NAMES_SHOWN) g_string_append_printf(names, " and %u more", missing - NAMES_SHOWN);
  return !missing || fail(error, "undefined symbol%s %s; is a file or an -l option missing?",
                          missing > 1 ? "s" : "", names->str);
}
