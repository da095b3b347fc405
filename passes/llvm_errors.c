#include "passes/llvm_errors.h"

bool llvm_succeeded(LLVMErrorRef failure, GError **error) {
  if (!failure) return true;
  char *message = LLVMGetErrorMessage(failure);
  error_set(error, "%s", g_strchomp(message));
  LLVMDisposeErrorMessage(message);
  return false;
}

bool llvm_take_message(char *message, GError **error) {
  error_set(error, "%s", g_strchomp(message));
  LLVMDisposeMessage(message);
  return false;
}

static void keep_first_error(LLVMDiagnosticInfoRef info, void *context) {
  diagnostics *d = context;
  if (!d->first && LLVMGetDiagInfoSeverity(info) == LLVMDSError)
    llvm_take_message(LLVMGetDiagInfoDescription(info), &d->first);
}

void diagnostics_catch(diagnostics *d, LLVMContextRef context) {
  *d = (diagnostics){.context = context};
  LLVMContextSetDiagnosticHandler(context, keep_first_error, d);
}

bool diagnostics_clean(diagnostics *d, GError **error) {
  if (!d->first) return true;
  g_propagate_error(error, g_steal_pointer(&d->first));
  return false;
}

void diagnostics_release(diagnostics *d) {
  if (d->context) LLVMContextSetDiagnosticHandler(d->context, NULL, NULL);
  g_clear_error(&d->first);
}
