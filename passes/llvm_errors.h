/* llvm_errors.h: LLVM reports failure in three ways; each becomes a GError here. */
#pragma once

#include "core/error.h"

#include <llvm-c/Core.h>
#include <llvm-c/Error.h>

/* Consumes `failure`, which is NULL on success. */
bool llvm_succeeded(LLVMErrorRef failure, GError **error);

/* Consumes the message; returns false. */
bool llvm_take_message(char *message, GError **error);

/* While one of these catches, LLVM prints nothing and does not exit on an error. */
typedef struct {
  LLVMContextRef context;
  GError *first;
} diagnostics;

void diagnostics_catch(diagnostics *d, LLVMContextRef context);
bool diagnostics_clean(diagnostics *d, GError **error);
void diagnostics_release(diagnostics *d);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(diagnostics, diagnostics_release)
