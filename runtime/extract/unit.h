/* unit.h: a unit is a small module that shares the program's context and none of its globals. It
 * declares only what its functions use, so making one costs nothing for the rest of the program. */
#pragma once

#include "passes/compiler.h"
#include "runtime/extract/names.h"
#include "runtime/load/program.h"

#include <llvm-c/DebugInfo.h>

typedef struct {
  program *program;
  LLVMModuleRef module;
  LLVMBuilderRef builder;
  bool optimised;         /* passes will run, so it carries all that they can use */
  bool needs_passes;      /* even as baseline code */
  bool tests_constants;   /* __builtin_constant_p must see through locals under every plan */
  GHashTable *constants;  /* the program's -> the unit's */
  GHashTable *block_runs; /* for features_of_unit */
  LLVMDIBuilderRef lines; /* NULL without debug info */
  LLVMTypeRef i8, i32, i64, pointer;
} unit;

unit *unit_new(program *p, bool optimised);
void unit_free(unit *u);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(unit, unit_free)

/* The unit's equivalent of one of the program's constants. The address of a thread-local is no
 * constant here: the instructions that compute it go before `user`. */
LLVMValueRef unit_constant(unit *u, LLVMValueRef constant, LLVMValueRef user);

/* The address of a byte in a function's counters or loop slots. */
LLVMValueRef unit_table(unit *u, name_kind kind, uint32_t function, size_t offset);

LLVMValueRef unit_call_intrinsic(unit *u, const char *name, LLVMTypeRef overload,
                                 LLVMValueRef *arguments, unsigned count);

/* Points the builder before an instruction or at a block's end, with no source location. */
void unit_build_before(unit *u, LLVMValueRef instruction);
void unit_build_at_end(unit *u, LLVMBasicBlockRef block);

/* Before the first instruction that is neither a phi nor a landing pad. */
void unit_build_at_start(unit *u, LLVMBasicBlockRef block);

/* Runs the plan's passes, if it has any or the unit needs some, and emits the object file. */
GBytes *unit_compile(unit *u, compiler *c, const plan *p, GError **error);
