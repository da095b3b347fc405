#include "runtime/extract/attributes.h"

#include "features/ir.h"
#include "runtime/extract/facts.h"

#include <string.h>

enum { UNWIND_TABLE_AT_EVERY_INSTRUCTION = 2 };

static LLVMContextRef context_of(LLVMValueRef value) {
  return LLVMGetTypeContext(LLVMTypeOf(value));
}

void attribute_add(LLVMValueRef function, const char *name, uint64_t value) {
  LLVMAddAttributeAtIndex(
      function, IR_FUNCTION_INDEX,
      LLVMCreateEnumAttribute(context_of(function), ir_attribute_kind(name), value));
}

void attribute_remove(LLVMValueRef function, const char *name) {
  LLVMRemoveEnumAttributeAtIndex(function, IR_FUNCTION_INDEX, ir_attribute_kind(name));
}

static void set_string(LLVMValueRef function, const char *name, const char *value) {
  LLVMAddAttributeAtIndex(function, IR_FUNCTION_INDEX,
                          LLVMCreateStringAttribute(context_of(function), name,
                                                    (unsigned)strlen(name), value,
                                                    (unsigned)strlen(value)));
}

typedef bool attribute_filter(LLVMAttributeRef attribute);

static void copy_at(LLVMValueRef from, LLVMValueRef to, LLVMAttributeIndex index,
                    attribute_filter *wanted) {
  unsigned count = LLVMGetAttributeCountAtIndex(from, index);
  if (!count) return;
  g_autofree LLVMAttributeRef *attributes = g_new(LLVMAttributeRef, count);
  LLVMGetAttributesAtIndex(from, index, attributes);
  for (unsigned i = 0; i < count; i++)
    if (!wanted || wanted(attributes[i])) LLVMAddAttributeAtIndex(to, index, attributes[i]);
}

static void copy_signature(LLVMValueRef from, LLVMValueRef to) {
  LLVMSetFunctionCallConv(to, LLVMGetFunctionCallConv(from));
  for (unsigned index = LLVMAttributeReturnIndex, last = LLVMCountParams(from); index <= last;
       index++)
    copy_at(from, to, index, NULL);
}

static bool concerns_callers(LLVMAttributeRef attribute) {
  unsigned length = 0;
  return !LLVMIsStringAttribute(attribute) ||
         g_str_has_prefix(LLVMGetStringAttributeKind(attribute, &length), "alloc-");
}

static void add_facts(const program *p, const symbol *function, LLVMValueRef declaration) {
  static const uint64_t READS_ANYTHING = 0x555; /* the read bit of each kind of memory */
  if (has_fact(p, function, FACT_NEVER_UNWINDS)) attribute_add(declaration, "nounwind", 0);
  if (has_fact(p, function, FACT_NEVER_WRITTEN))
    attribute_add(declaration, "memory",
                  has_fact(p, function, FACT_NEVER_READS) ? 0 : READS_ANYTHING);
}

void attributes_declare(unit *u, LLVMValueRef source, LLVMValueRef declaration) {
  copy_signature(source, declaration);
  if (ir_has_attribute(source, "returns_twice")) attribute_add(declaration, "returns_twice", 0);
  if (!u->optimised) return;
  add_facts(u->program, program_symbol(u->program, source), declaration);
  copy_at(source, declaration, IR_FUNCTION_INDEX, concerns_callers);
}

static void target_host(const program *p, LLVMValueRef function) {
  const char *cpu = ir_string_attribute(function, "target-cpu");
  if (*cpu && !g_str_has_prefix(cpu, "x86-64") && strcmp(cpu, "generic") != 0) return;
  /* From x86-64-v3 on, the name implies FMA, which the host's list would take away. */
  if (strcmp(cpu, "x86-64-v3") >= 0) return;
  const char *own = ir_string_attribute(function, "target-features");
  g_autofree char *features = g_strconcat(p->host_features, *own ? "," : "", own, NULL);
  set_string(function, "target-features", features);
  set_string(function, "target-cpu", p->host_cpu);
  set_string(function, "tune-cpu", p->host_cpu);
}

void attributes_define(unit *u, LLVMValueRef source, LLVMValueRef copy) {
  copy_signature(source, copy);
  copy_at(source, copy, IR_FUNCTION_INDEX, NULL);
  attribute_remove(copy, "optnone");
  attribute_add(copy, "uwtable", UNWIND_TABLE_AT_EVERY_INSTRUCTION);
  target_host(u->program, copy);
}

static bool is_string(LLVMAttributeRef attribute) { return LLVMIsStringAttribute(attribute); }

void attributes_inherit(LLVMValueRef whole, LLVMValueRef part) {
  static const char *const kept[] = {
      "uwtable",   "nounwind",     "strictfp",       "null_pointer_is_valid",
      "noredzone", "mustprogress", "noimplicitfloat"};
  copy_at(whole, part, IR_FUNCTION_INDEX, is_string);
  for (size_t i = 0; i < G_N_ELEMENTS(kept); i++) {
    LLVMAttributeRef found =
        LLVMGetEnumAttributeAtIndex(whole, IR_FUNCTION_INDEX, ir_attribute_kind(kept[i]));
    if (found) LLVMAddAttributeAtIndex(part, IR_FUNCTION_INDEX, found);
  }
}
