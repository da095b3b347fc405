#include "library/mirror.h"

#include "features/ir.h"
#include "library/body.h"
#include "passes/rebuild.h"

#include <llvm-c/Target.h>
#include <string.h>

/* Larger tables of pointers would cost more to copy than folding their loads can gain. */
enum { TABLE_BYTES = 512, TABLE_DEPTH = 2 };

static void copy_named_metadata(const mirror *m, const char *name) {
  unsigned count = LLVMGetNamedMetadataNumOperands(m->host, name);
  g_autofree LLVMValueRef *nodes = g_new(LLVMValueRef, count);
  LLVMGetNamedMetadataOperands(m->host, name, nodes);
  for (unsigned i = 0; i < count; i++) LLVMAddNamedMetadataOperand(m->module, name, nodes[i]);
}

mirror mirror_open(LLVMModuleRef host) {
  LLVMContextRef context = LLVMGetModuleContext(host);
  mirror m = {host, LLVMModuleCreateWithNameInContext("", context),
              LLVMCreateBuilderInContext(context), g_hash_table_new(NULL, NULL),
              g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
  LLVMSetTarget(m.module, LLVMGetTarget(host));
  LLVMSetModuleDataLayout(m.module, LLVMGetModuleDataLayout(host));
  copy_named_metadata(&m, "llvm.module.flags");
  copy_named_metadata(&m, "llvm.errno.tbaa");
  return m;
}

/* A local `strlen` is not the C library's, and LLVM takes a global without a name to be local. */
static const char *public_name(LLVMValueRef global) {
  return ir_is_local(global) || !*ir_name(global) ? "jitune.local" : ir_name(global);
}

static LLVMValueRef stand_for(mirror *m, LLVMValueRef original, LLVMValueRef ours) {
  g_hash_table_insert(m->originals, g_strdup(ir_name(ours)), original);
  return ours;
}

static LLVMValueRef declare_like(LLVMModuleRef module, LLVMValueRef global, const char *name) {
  LLVMTypeRef type = LLVMGlobalGetValueType(global);
  LLVMValueRef made = NULL;
  if (LLVMIsAFunction(global)) {
    made = LLVMAddFunction(module, name, type);
    body_copy_attributes(global, made);
  } else {
    made = LLVMAddGlobalInAddressSpace(module, type, name,
                                       LLVMGetPointerAddressSpace(LLVMTypeOf(global)));
    LLVMSetGlobalConstant(made, LLVMIsGlobalConstant(global));
    LLVMSetThreadLocalMode(made, LLVMGetThreadLocalMode(global));
  }
  LLVMSetAlignment(made, LLVMGetAlignment(global));
  LLVMSetUnnamedAddress(made, LLVMGetUnnamedAddress(global));
  LLVMSetDLLStorageClass(made, LLVMGetDLLStorageClass(global));
  return made;
}

static LLVMValueRef reflect(mirror *m, LLVMValueRef constant, unsigned depth);

static void share_initialiser(mirror *m, LLVMValueRef variable, LLVMValueRef ours, unsigned depth) {
  LLVMValueRef initial = LLVMGetInitializer(variable);
  if (!initial || !LLVMIsGlobalConstant(variable) || LLVMIsExternallyInitialized(variable) ||
      global_is_replaceable(variable))
    return;
  uint64_t bytes = LLVMABISizeOfType(LLVMGetModuleDataLayout(m->host), LLVMTypeOf(initial));
  if (LLVMGetNumOperands(initial) && (depth >= TABLE_DEPTH || bytes > TABLE_BYTES)) return;
  LLVMSetInitializer(ours, reflect(m, initial, depth + 1));
  LLVMSetLinkage(ours, LLVMAvailableExternallyLinkage);
}

static LLVMValueRef declare(mirror *m, LLVMValueRef global, unsigned depth) {
  LLVMValueRef ours = stand_for(m, global, declare_like(m->module, global, public_name(global)));
  g_hash_table_insert(m->reflections, global, ours); /* an initialiser may refer to itself */
  if (LLVMGetLinkage(global) == LLVMExternalWeakLinkage)
    LLVMSetLinkage(ours, LLVMExternalWeakLinkage);
  if (LLVMIsAGlobalVariable(global)) share_initialiser(m, global, ours, depth);
  return ours;
}

/* For aliases and the like. Two declarations would count as two objects; a weak alias may be any.
 */
static LLVMValueRef unknown_address(mirror *m, LLVMValueRef constant) {
  LLVMTypeRef byte = LLVMInt8TypeInContext(LLVMGetModuleContext(m->module));
  unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(constant));
  LLVMValueRef target = LLVMAddGlobalInAddressSpace(m->module, byte, "jitune.target", space);
  LLVMSetInitializer(target, LLVMConstNull(byte));
  LLVMValueRef alias =
      LLVMAddAlias2(m->module, byte, space, stand_for(m, constant, target), "jitune.address");
  LLVMSetLinkage(alias, LLVMWeakAnyLinkage);
  return stand_for(m, constant, alias);
}

static LLVMValueRef rebuild(mirror *m, LLVMValueRef constant, unsigned depth) {
  unsigned count = (unsigned)LLVMGetNumOperands(constant);
  g_autofree LLVMValueRef *operands = g_new0(LLVMValueRef, count);
  for (unsigned i = 0; i < count; i++) operands[i] = reflect(m, LLVMGetOperand(constant, i), depth);
  return rebuild_constant(m->builder, constant, operands);
}

static LLVMValueRef reflect(mirror *m, LLVMValueRef constant, unsigned depth) {
  bool global = LLVMIsAFunction(constant) || LLVMIsAGlobalVariable(constant);
  if (global ? LLVMGetGlobalParent(constant) == m->module
             : LLVMIsABlockAddress(constant) || !LLVMGetNumOperands(constant))
    return constant;
  LLVMValueRef ours = g_hash_table_lookup(m->reflections, constant);
  if (ours) return ours;
  if (global) return declare(m, constant, depth);
  bool opaque = !LLVMIsAConstantExpr(constant) &&
                LLVMGetTypeKind(LLVMTypeOf(constant)) == LLVMPointerTypeKind;
  ours = opaque ? unknown_address(m, constant) : rebuild(m, constant, depth);
  g_hash_table_insert(m->reflections, constant, ours);
  return ours;
}

LLVMValueRef mirror_function(mirror *m, LLVMValueRef function) { return reflect(m, function, 0); }

LLVMValueRef mirror_add_twin(mirror *m, LLVMValueRef function) {
  return stand_for(m, function,
                   LLVMAddFunction(m->module, "jitune.twin", LLVMGlobalGetValueType(function)));
}

void mirror_reflect_body(mirror *m, LLVMValueRef function) {
  if (LLVMHasPersonalityFn(function))
    LLVMSetPersonalityFn(function, reflect(m, LLVMGetPersonalityFn(function), 0));
  FOR_EACH_BLOCK (block, function)
    FOR_EACH_INSTRUCTION (instruction, block)
      for (unsigned i = 0, n = (unsigned)LLVMGetNumOperands(instruction); i < n; i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, i);
        LLVMValueRef ours = LLVMIsConstant(operand) ? reflect(m, operand, 0) : operand;
        if (ours != operand) LLVMSetOperand(instruction, i, ours);
      }
}

static LLVMValueRef find_global(LLVMModuleRef module, const char *name) {
  size_t length = strlen(name);
  LLVMValueRef found = LLVMGetNamedFunction(module, name);
  if (!found) found = LLVMGetNamedGlobal(module, name);
  if (!found) found = LLVMGetNamedGlobalAlias(module, name, length);
  return found ? found : LLVMGetNamedGlobalIFunc(module, name, length);
}

/* As a linker would: a public name means the host's public global, and a local one gives way. */
static LLVMValueRef adopt(const mirror *m, LLVMValueRef global) {
  const char *name = ir_name(global);
  LLVMValueRef namesake = ir_is_local(global) ? NULL : find_global(m->host, name);
  if (namesake && !ir_is_local(namesake)) return namesake;
  if (namesake) {
    g_autofree char *other = g_strconcat(name, ".local", NULL);
    LLVMSetValueName2(namesake, other, strlen(other));
  }
  LLVMValueRef adopted = declare_like(m->host, global, name);
  LLVMSetLinkage(adopted, LLVMGetLinkage(global));
  LLVMSetVisibility(adopted, LLVMGetVisibility(global));
  if (LLVMGetSection(global)) LLVMSetSection(adopted, LLVMGetSection(global));
  if (LLVMIsDeclaration(global)) return adopted;
  if (LLVMIsAFunction(global))
    body_move(global, adopted);
  else
    LLVMSetInitializer(adopted, LLVMGetInitializer(global));
  return adopted;
}

static void hand_over(const mirror *m, LLVMValueRef global) {
  LLVMValueRef original = g_hash_table_lookup(m->originals, ir_name(global));
  if (original || LLVMGetFirstUse(global))
    LLVMReplaceAllUsesWith(global, original ? original : adopt(m, global));
}

void mirror_close(mirror *m) {
  for (LLVMValueRef a = LLVMGetFirstGlobalAlias(m->module); a; a = LLVMGetNextGlobalAlias(a)) {
    LLVMValueRef original = g_hash_table_lookup(m->originals, ir_name(a));
    LLVMReplaceAllUsesWith(a, original ? original : LLVMAliasGetAliasee(a));
  }
  FOR_EACH_FUNCTION (function, m->module) hand_over(m, function);
  for (LLVMValueRef v = LLVMGetFirstGlobal(m->module); v; v = LLVMGetNextGlobal(v)) hand_over(m, v);
  LLVMDisposeBuilder(m->builder);
  LLVMDisposeModule(m->module);
  g_hash_table_unref(m->reflections);
  g_hash_table_unref(m->originals);
}
