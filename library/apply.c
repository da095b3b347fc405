#include "library/apply.h"

#include "features/ir.h"
#include "library/body.h"
#include "library/callees.h"
#include "library/mirror.h"
#include "passes/run.h"

static bool run_passes(LLVMModuleRef module, const plan *p, LLVMTargetMachineRef machine,
                       GError **error) {
  LLVMContextRef context = LLVMGetModuleContext(module);
  LLVMDiagnosticHandler handler = LLVMContextGetDiagnosticHandler(context);
  void *handler_context = LLVMContextGetDiagnosticContext(context);
  bool ran = passes_run(module, p, machine, error);
  LLVMContextSetDiagnosticHandler(context, handler, handler_context);
  return ran;
}

/* No pass may delete the function or change its signature, and none may infer attributes from a
 * body that the linker is free to replace. */
static void pin(mirror *m, LLVMValueRef function, LLVMValueRef root) {
  bool exact = ir_is_local(function) || LLVMGetLinkage(function) == LLVMExternalLinkage;
  if (!exact)
    LLVMSetLinkage(root, global_is_replaceable(function) ? LLVMWeakAnyLinkage : LLVMWeakODRLinkage);
  LLVMValueRef list = LLVMConstArray2(LLVMTypeOf(root), &root, 1);
  LLVMValueRef used = LLVMAddGlobal(m->module, LLVMTypeOf(list), "llvm.used");
  LLVMSetInitializer(used, list);
  LLVMSetLinkage(used, LLVMAppendingLinkage);
}

static GHashTable *twins_new(mirror *m, const callees *chosen) {
  GHashTable *twins = g_hash_table_new(NULL, NULL);
  LLVMAttributeRef always = LLVMCreateEnumAttribute(LLVMGetModuleContext(m->module),
                                                    ir_attribute_kind("alwaysinline"), 0);
  for (unsigned i = 0; i < chosen->functions->len; i++) {
    LLVMValueRef callee = chosen->functions->pdata[i], twin = mirror_add_twin(m, callee);
    g_autoptr(GHashTable) copies = body_copy(callee, twin);
    LLVMSetLinkage(twin, LLVMAvailableExternallyLinkage);
    LLVMAddAttributeAtIndex(twin, IR_FUNCTION_INDEX, always);
    g_hash_table_insert(twins, callee, twin);
    FOR_EACH_BLOCK (block, callee)
      FOR_EACH_INSTRUCTION (instruction, block)
        if (g_hash_table_remove(chosen->calls, instruction))
          g_hash_table_add(chosen->calls, g_hash_table_lookup(copies, instruction));
  }
  return twins;
}

static void add_callees(mirror *m, const callees *chosen, LLVMValueRef root) {
  g_autoptr(GHashTable) twins = twins_new(m, chosen);
  g_autoptr(GPtrArray) bodies = g_ptr_array_new();
  g_ptr_array_add(bodies, root);
  for (unsigned i = 0; i < chosen->functions->len; i++)
    g_ptr_array_add(bodies, g_hash_table_lookup(twins, chosen->functions->pdata[i]));
  for (unsigned i = 0; i < bodies->len; i++) {
    FOR_EACH_BLOCK (block, bodies->pdata[i])
      FOR_EACH_INSTRUCTION (call, block)
        if (g_hash_table_contains(chosen->calls, call))
          LLVMSetOperand(call, (unsigned)LLVMGetNumOperands(call) - 1,
                         g_hash_table_lookup(twins, ir_callee(call)));
    mirror_reflect_body(m, bodies->pdata[i]);
  }
}

bool apply_to_function(const plan *p, LLVMValueRef function, LLVMTargetMachineRef machine,
                       GError **error) {
  g_auto(callees) chosen = callees_choose(function, modifier_keeps(p->modifier, STEP_INLINE));
  mirror m = mirror_open(LLVMGetGlobalParent(function));
  LLVMValueRef root = mirror_function(&m, function);
  g_autofree char *name = g_strdup(ir_name(root));
  body_move(function, root);
  pin(&m, function, root);
  add_callees(&m, &chosen, root);
  bool ran = run_passes(m.module, p, machine, error);
  body_move(LLVMGetNamedFunction(m.module, name), function);
  mirror_close(&m);
  return ran;
}

typedef struct {
  plan_source *plan_for;
  void *context;
  LLVMTargetMachineRef machine;
  GHashTable *unseen; /* the set of functions that are neither done nor waiting */
  GQueue waiting;
} walk;

static void need(walk *w, LLVMValueRef function) {
  if (g_hash_table_remove(w->unseen, function)) g_queue_push_tail(&w->waiting, function);
}

static bool is_only_called(LLVMValueRef function) {
  LLVMLinkage linkage = LLVMGetLinkage(function);
  if (!ir_is_local(function) && linkage != LLVMLinkOnceODRLinkage &&
      linkage != LLVMLinkOnceAnyLinkage)
    return false;
  FOR_EACH_USE (use, function)
    if (!LLVMIsAInstruction(LLVMGetUser(use)) || ir_callee(LLVMGetUser(use)) != function)
      return false;
  return true;
}

static bool drain(walk *w, GError **error) {
  for (LLVMValueRef function; (function = g_queue_pop_head(&w->waiting));) {
    plan p = w->plan_for(function, w->context);
    if (!apply_to_function(&p, function, w->machine, error)) {
      g_queue_clear(&w->waiting);
      return false;
    }
    FOR_EACH_BLOCK (block, function)
      FOR_EACH_INSTRUCTION (instruction, block) need(w, ir_callee(instruction));
  }
  return true;
}

bool apply_to_module(plan_source *plan_for, void *context, LLVMModuleRef module,
                     LLVMTargetMachineRef machine, GError **error) {
  const plan delete_unused = {.passes = "elim-avail-extern,globaldce"};
  g_autoptr(GHashTable) unseen = g_hash_table_new(NULL, NULL);
  walk w = {plan_for, context, machine, unseen, G_QUEUE_INIT};
  FOR_EACH_FUNCTION (function, module) {
    if (LLVMIsDeclaration(function) || LLVMGetLinkage(function) == LLVMAvailableExternallyLinkage)
      continue;
    g_hash_table_add(unseen, function);
    if (!is_only_called(function)) need(&w, function);
  }
  if (!drain(&w, error) || !run_passes(module, &delete_unused, machine, error)) return false;
  /* What remains unseen is called by a coroutine's new parts, or kept by its comdat. */
  FOR_EACH_FUNCTION (function, module) need(&w, function);
  return drain(&w, error);
}
