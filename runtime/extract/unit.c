#include "runtime/extract/unit.h"

#include "features/ir.h"
#include "passes/compiler.h"
#include "passes/rebuild.h"
#include "runtime/crash_guard.h"
#include "runtime/extract/attributes.h"
#include "runtime/extract/facts.h"
#include "runtime/extract/lines.h"
#include "runtime/guest/tls.h"
#include "runtime/load/constants.h"
#include "runtime/load/data.h"

#include <string.h>

/* Larger tables of pointers would cost more to copy than folding their loads can gain. */
enum { IMPORTED_TABLE_BYTES = 512, IMPORT_DEPTH = 2 };

static void copy_module_facts(unit *u) {
  LLVMModuleRef source = u->program->module;
  static const char *const flags[] = {"wchar_size", "override-stack-alignment"};
  for (size_t i = 0; i < G_N_ELEMENTS(flags); i++) {
    LLVMMetadataRef value = LLVMGetModuleFlag(source, flags[i], strlen(flags[i]));
    if (value)
      LLVMAddModuleFlag(u->module, LLVMModuleFlagBehaviorError, flags[i], strlen(flags[i]), value);
  }
  /* Calls that the back end makes up then go through the GOT too, not through a stub. */
  LLVMAddModuleFlag(u->module, LLVMModuleFlagBehaviorError, "RtLibUseGOT", strlen("RtLibUseGOT"),
                    LLVMValueAsMetadata(LLVMConstInt(u->i32, 1, false)));
  if (u->optimised && LLVMGetNamedMetadataNumOperands(source, "llvm.errno.tbaa") == 1) {
    LLVMValueRef node = NULL;
    LLVMGetNamedMetadataOperands(source, "llvm.errno.tbaa", &node);
    LLVMAddNamedMetadataOperand(u->module, "llvm.errno.tbaa", node);
  }
}

unit *unit_new(program *p, bool optimised) {
  unit *u = g_new(unit, 1);
  *u = (unit){.program = p,
              .module = LLVMModuleCreateWithNameInContext("", p->context),
              .builder = LLVMCreateBuilderInContext(p->context),
              .optimised = optimised,
              .constants = g_hash_table_new(NULL, NULL),
              .block_runs = g_hash_table_new(NULL, NULL),
              .i8 = LLVMInt8TypeInContext(p->context),
              .i32 = LLVMInt32TypeInContext(p->context),
              .i64 = LLVMInt64TypeInContext(p->context),
              .pointer = LLVMPointerTypeInContext(p->context, 0)};
  LLVMSetTarget(u->module, COMPILER_TRIPLE);
  LLVMSetModuleDataLayout(u->module, p->layout);
  copy_module_facts(u);
  if (p->debug_info) lines_start(u);
  return u;
}

void unit_free(unit *u) {
  if (u->lines) LLVMDisposeDIBuilder(u->lines);
  LLVMDisposeBuilder(u->builder);
  LLVMDisposeModule(u->module);
  g_hash_table_unref(u->constants);
  g_hash_table_unref(u->block_runs);
  g_free(u);
}

void unit_build_before(unit *u, LLVMValueRef instruction) {
  LLVMPositionBuilderBefore(u->builder, instruction);
  LLVMSetCurrentDebugLocation2(u->builder, NULL);
}

void unit_build_at_end(unit *u, LLVMBasicBlockRef block) {
  LLVMPositionBuilderAtEnd(u->builder, block);
  LLVMSetCurrentDebugLocation2(u->builder, NULL);
}

void unit_build_at_start(unit *u, LLVMBasicBlockRef block) {
  LLVMValueRef first = LLVMGetFirstInstruction(block);
  while (LLVMIsAPHINode(first) || LLVMIsALandingPadInst(first))
    first = LLVMGetNextInstruction(first);
  unit_build_before(u, first);
}

LLVMValueRef unit_call_intrinsic(unit *u, const char *name, LLVMTypeRef overload,
                                 LLVMValueRef *arguments, unsigned count) {
  LLVMValueRef intrinsic = LLVMGetIntrinsicDeclaration(
      u->module, LLVMLookupIntrinsicID(name, strlen(name)), &overload, overload ? 1 : 0);
  return LLVMBuildCall2(u->builder, LLVMGlobalGetValueType(intrinsic), intrinsic, arguments, count,
                        "");
}

LLVMValueRef unit_table(unit *u, name_kind kind, uint32_t function, size_t offset) {
  unit_name name = name_of(kind, function);
  LLVMValueRef table = LLVMGetNamedGlobal(u->module, name.text);
  if (!table) {
    table = LLVMAddGlobal(u->module, LLVMArrayType2(u->i8, 0), name.text);
    LLVMSetVisibility(table, LLVMHiddenVisibility);
  }
  return LLVMConstGEP2(u->i8, table, &(LLVMValueRef){LLVMConstInt(u->i64, offset, false)}, 1);
}

static LLVMValueRef thread_local_address(unit *u, const symbol *s, LLVMValueRef user) {
  if (!user) crash_guard_trip("a constant holds the address of a thread-local variable");
  LLVMTypeRef type = LLVMFunctionType(u->pointer, NULL, 0, false);
  LLVMValueRef get_block = LLVMGetNamedFunction(u->module, TLS_BLOCK_FUNCTION);
  if (!get_block) {
    get_block = LLVMAddFunction(u->module, TLS_BLOCK_FUNCTION, type);
    /* memory(none): a thread always gets the same block, so calls can be merged and hoisted. */
    static const char *const facts[] = {"memory", "nounwind", "willreturn", "speculatable",
                                        "nonlazybind"};
    for (size_t i = 0; i < G_N_ELEMENTS(facts); i++) attribute_add(get_block, facts[i], 0);
  }
  unit_build_before(u, user);
  LLVMValueRef block = LLVMBuildCall2(u->builder, type, get_block, NULL, 0, "");
  LLVMValueRef offset = LLVMConstInt(u->i64, s->address, false);
  LLVMValueRef address = LLVMBuildInBoundsGEP2(u->builder, u->i8, block, &offset, 1, "");
  return s->kind == SYMBOL_THREAD_LOCAL ? address
                                        : LLVMBuildLoad2(u->builder, u->pointer, address, "");
}

static LLVMValueRef map(unit *u, LLVMValueRef constant, LLVMValueRef user, unsigned depth);

static void import_initialiser(unit *u, const symbol *s, LLVMValueRef declared, unsigned depth) {
  LLVMValueRef initial = LLVMIsDeclaration(s->value) ? NULL : LLVMGetInitializer(s->value);
  if (!initial || depth >= IMPORT_DEPTH) return;
  if (LLVMGetNumOperands(initial) &&
      LLVMABISizeOfType(u->program->layout, LLVMTypeOf(initial)) > IMPORTED_TABLE_BYTES)
    return;
  LLVMSetInitializer(declared, map(u, initial, NULL, depth + 1));
  LLVMSetLinkage(declared, LLVMAvailableExternallyLinkage);
}

static LLVMValueRef declare(unit *u, LLVMValueRef global, LLVMValueRef user, unsigned depth) {
  const symbol *s = program_symbol(u->program, global);
  LLVMTypeRef type = LLVMGlobalGetValueType(global);
  if (!s) { /* an intrinsic */
    u->tests_constants |= g_str_has_prefix(ir_name(global), "llvm.is.constant");
    return LLVMAddFunction(u->module, ir_name(global), type);
  }
  if (s->kind == SYMBOL_ABSENT) return LLVMConstNull(LLVMTypeOf(global));
  if (s->kind == SYMBOL_THREAD_LOCAL || s->kind == SYMBOL_EXTERNAL_THREAD_LOCAL)
    return thread_local_address(u, s, user);
  bool ours = s->kind != SYMBOL_EXTERNAL && s->kind != SYMBOL_UNDEFINED;
  unit_name numbered = name_of(NAME_SYMBOL, program_ordinal(u->program, s));
  const char *name = ours ? numbered.text : ir_name(global);
  LLVMValueRef declared = LLVMIsAGlobalVariable(global) ? LLVMAddGlobal(u->module, type, name)
                                                        : LLVMAddFunction(u->module, name, type);
  g_hash_table_insert(u->constants, global, declared); /* an initialiser may refer to itself */
  if (ours) LLVMSetVisibility(declared, LLVMHiddenVisibility);
  if (LLVMIsAFunction(global)) {
    attributes_declare(u, global, declared);
    if (!ours) attribute_add(declared, "nonlazybind", 0);
  } else if (LLVMIsAGlobalVariable(global) && u->optimised) {
    LLVMSetAlignment(declared, ours ? data_alignment(u->program, s) : LLVMGetAlignment(global));
    LLVMSetGlobalConstant(declared, LLVMIsGlobalConstant(global) ||
                                        has_fact(u->program, s, FACT_NEVER_WRITTEN));
    if (LLVMIsGlobalConstant(declared)) import_initialiser(u, s, declared, depth);
  }
  return declared;
}

static LLVMValueRef rebuild(unit *u, LLVMValueRef constant, LLVMValueRef user, unsigned depth) {
  unsigned count = (unsigned)LLVMGetNumOperands(constant);
  g_autofree LLVMValueRef *operands = g_new0(LLVMValueRef, count);
  bool aggregate = LLVMIsAConstantArray(constant) || LLVMIsAConstantStruct(constant) ||
                   LLVMIsAConstantVector(constant);
  for (unsigned i = 0; i < count; i++)
    operands[i] = map(u, LLVMGetOperand(constant, i), aggregate ? NULL : user, depth);
  if (LLVMIsAConstantExpr(constant) && LLVMGetConstOpcode(constant) == LLVMShuffleVector)
    crash_guard_trip("a constant shuffles addresses");
  if (aggregate || LLVMIsAConstantExpr(constant))
    return rebuild_constant(u->builder, constant, operands);
  return operands[0]; /* an alias, or a wrapper such as dso_local_equivalent */
}

static LLVMValueRef map(unit *u, LLVMValueRef constant, LLVMValueRef user, unsigned depth) {
  if (LLVMIsABlockAddress(constant))
    return LLVMConstIntToPtr(LLVMConstInt(u->i64, constant_value(u->program, constant), false),
                             u->pointer);
  bool global = LLVMIsAGlobalObject(constant);
  if (!global && !LLVMGetNumOperands(constant)) return constant;
  LLVMValueRef mapped = g_hash_table_lookup(u->constants, constant);
  if (mapped) return mapped;
  mapped = (global ? declare : rebuild)(u, constant, user, depth);
  if (LLVMIsConstant(mapped)) g_hash_table_insert(u->constants, constant, mapped);
  return mapped;
}

LLVMValueRef unit_constant(unit *u, LLVMValueRef constant, LLVMValueRef user) {
  return map(u, constant, user, 0);
}

GBytes *unit_compile(unit *u, compiler *c, const plan *p, GError **error) {
  /* Inline assembly may need an argument of its always-inline function to become a constant. */
  const plan required =
      plan_from_modifier(STEP_BIT(STEP_SROA_2) | STEP_BIT(STEP_CSE_2) | STEP_BIT(STEP_CFG_3));
  const plan *passes = !plan_is_baseline(p) ? p : u->needs_passes ? &required : NULL;
  if (u->lines) LLVMDIBuilderFinalize(u->lines);
  if (u->tests_constants &&
      !compiler_run_passes(c, u->module, &(plan){.passes = "function(sroa,early-cse)"}, error))
    return NULL;
  if (passes && !compiler_run_passes(c, u->module, passes, error)) return NULL;
  return compiler_emit(c, u->module, p, error);
}
