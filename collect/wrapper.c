#include "collect/wrapper.h"

#include "core/level.h"
#include "runtime/extract/attributes.h"

static LLVMValueRef address_of(unit *u, uintptr_t address) {
  return LLVMConstIntToPtr(LLVMConstInt(u->i64, address, false), u->pointer);
}

static void pass_as_declared(LLVMValueRef function, LLVMValueRef call) {
  LLVMSetInstructionCallConv(call, LLVMGetFunctionCallConv(function));
  for (unsigned index = LLVMAttributeReturnIndex; index <= LLVMCountParams(function); index++) {
    unsigned count = LLVMGetAttributeCountAtIndex(function, index);
    g_autofree LLVMAttributeRef *attributes = g_new(LLVMAttributeRef, count + 1);
    LLVMGetAttributesAtIndex(function, index, attributes);
    for (unsigned i = 0; i < count; i++) LLVMAddCallSiteAttribute(call, index, attributes[i]);
  }
}

static void build(unit *u, uint32_t function, timed_function *timed) {
  LLVMValueRef source = u->program->symbols[function].value;
  LLVMTypeRef type = LLVMGlobalGetValueType(source);
  LLVMValueRef wrapper = LLVMAddFunction(u->module, name_of(NAME_CODE, function).text, type);
  attributes_define(u, source, wrapper);
  unit_build_at_end(u, LLVMAppendBasicBlockInContext(u->program->context, wrapper, ""));
  LLVMValueRef frame = LLVMBuildAlloca(
      u->builder, LLVMArrayType2(u->i64, sizeof(timing_frame) / sizeof(uint64_t)), "");
  LLVMTypeRef pointers[] = {u->pointer, u->pointer};
  LLVMValueRef code =
      LLVMBuildCall2(u->builder, LLVMFunctionType(u->pointer, pointers, 2, false),
                     address_of(u, (uintptr_t)timing_enter),
                     (LLVMValueRef[]){address_of(u, (uintptr_t)timed), frame}, 2, "");
  unsigned count = LLVMCountParams(wrapper);
  g_autofree LLVMValueRef *arguments = g_new(LLVMValueRef, count + 1);
  LLVMGetParams(wrapper, arguments);
  LLVMValueRef result = LLVMBuildCall2(u->builder, type, code, arguments, count, "");
  pass_as_declared(wrapper, result);
  LLVMTypeRef nothing = LLVMVoidTypeInContext(u->program->context);
  LLVMBuildCall2(u->builder, LLVMFunctionType(nothing, pointers, 1, false),
                 address_of(u, (uintptr_t)timing_leave), &frame, 1, "");
  LLVMBuildRet(u->builder, LLVMTypeOf(result) == nothing ? NULL : result);
}

uintptr_t wrapper_link(engine *e, uint32_t function, timed_function *timed, GError **error) {
  g_autoptr(unit) u = unit_new(e->program, false);
  build(u, function, timed);
  const plan no_passes = plan_from_modifier(MODIFIER_BACK_END);
  g_autoptr(GBytes) object = compiler_emit(e->compiler, u->module, &no_passes, error);
  const code_object *linked =
      object ? linker_link(e->linker, object, LEVEL_BASELINE, NO_LOOP, NULL, error) : NULL;
  return linked ? linked->ranges[0].start : 0;
}
