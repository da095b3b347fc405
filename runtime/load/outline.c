#include "runtime/load/outline.h"

#include "features/ir.h"
#include "features/scan.h"
#include "passes/compiler.h"
#include "runtime/crash_guard.h"
#include "runtime/load/sources.h"

static void outlined_function_clear(void *f) { g_free(((outlined_function *)f)->name); }

static GArray *functions_new(const sources *loaded) {
  GArray *functions = g_array_new(FALSE, FALSE, sizeof(outlined_function));
  g_array_set_clear_func(functions, outlined_function_clear);
  LLVMPassManagerRef reader = LLVMCreateFunctionPassManagerForModule(loaded->module);
  FOR_EACH_FUNCTION (function, loaded->module) {
    if (LLVMIsDeclaration(function)) continue;
    if (!loaded->verified) sources_read_body(reader, function);
    outlined_function found = {g_strdup(ir_name(function)), features_of_function(function)};
    g_array_append_val(functions, found);
  }
  LLVMDisposePassManager(reader);
  return functions;
}

GArray *outline_new(const job *j, GError **error) {
  compiler_free(compiler_new()); /* it sets up LLVM's reader */
  crash_guard_raise(crash_print);
  sources loaded;
  GArray *functions =
      sources_load(&loaded, j, &(source_options){0}, error) ? functions_new(&loaded) : NULL;
  crash_guard_lower();
  return functions;
}
