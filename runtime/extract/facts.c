#include "runtime/extract/facts.h"

#include "features/ir.h"
#include "runtime/crash_guard.h"
#include "runtime/load/libraries.h"

#include <string.h>

enum { VARIABLE_FACTS = FACT_NEVER_WRITTEN | FACT_NEVER_ESCAPES };
enum { FUNCTION_FACTS = FACT_NEVER_WRITTEN | FACT_NEVER_READS | FACT_NEVER_UNWINDS };

struct facts_scan {
  program *program;
  uint32_t next;
  uint8_t *facts;    /* a function's hold if they do for its callees */
  GString *assembly; /* inline, since it can use a variable by name */
};

facts_scan *facts_scan_new(program *p) {
  p->facts = arena_allocate(&p->space.tables, sizeof *p->facts + p->symbol_count, 1);
  facts_scan *scan = g_new(facts_scan, 1);
  *scan = (facts_scan){p, 0, p->facts ? p->facts->of : NULL, g_string_new(NULL)};
  return scan;
}

static bool is_offset(LLVMValueRef value) {
  return LLVMIsAGetElementPtrInst(value) ||
         (LLVMIsAConstantExpr(value) && LLVMGetConstOpcode(value) == LLVMGetElementPtr);
}

static LLVMValueRef base_of(LLVMValueRef address) {
  /* In unreachable code an address can be computed from itself. */
  for (unsigned depth = 0; is_offset(address) && depth < 1000; depth++)
    address = LLVMGetOperand(address, 0);
  return address;
}

symbol *facts_variable_at(const program *p, LLVMValueRef address) {
  LLVMValueRef base = base_of(address);
  return LLVMIsAGlobalVariable(base) ? program_symbol(p, base) : NULL;
}

static bool is_plain_access(LLVMValueRef access) {
  return !LLVMGetVolatile(access) && LLVMGetOrdering(access) == LLVMAtomicOrderingNotAtomic;
}

static unsigned facts_kept_by_read(LLVMValueRef address) {
  LLVMValueRef base = base_of(address);
  bool own = LLVMIsAAllocaInst(base) || (LLVMIsAGlobalVariable(base) && LLVMIsGlobalConstant(base));
  return own ? FUNCTION_FACTS : FUNCTION_FACTS & ~FACT_NEVER_READS;
}

static unsigned facts_kept_by_write(LLVMValueRef address) {
  return LLVMIsAAllocaInst(base_of(address)) ? FUNCTION_FACTS : FACT_NEVER_UNWINDS;
}

/* LLVM packs two bits for each kind of memory: it may be read, and it may be written. */
static unsigned facts_declared(LLVMValueRef callee) {
  static const uint64_t ANY_WRITE = 0xaaaaaaaa;
  LLVMAttributeRef memory =
      LLVMGetEnumAttributeAtIndex(callee, IR_FUNCTION_INDEX, ir_attribute_kind("memory"));
  uint64_t effects = memory ? LLVMGetEnumAttributeValue(memory) : ANY_WRITE;
  return (effects & ANY_WRITE ? 0 : FACT_NEVER_WRITTEN) | (effects ? 0 : FACT_NEVER_READS) |
         (ir_has_attribute(callee, "nounwind") ? FACT_NEVER_UNWINDS : 0);
}

static unsigned facts_kept_by_call(facts_scan *scan, LLVMValueRef call) {
  LLVMValueRef target = LLVMGetCalledValue(call), callee = ir_callee(call);
  size_t length = 0;
  const char *assembly = LLVMIsAInlineAsm(target) ? LLVMGetInlineAsmAsmString(target, &length) : "";
  g_string_append_len(scan->assembly, assembly, (gssize)length);
  if (!callee) return 0;
  if (g_str_has_prefix(ir_intrinsic(call), "lifetime.")) return FUNCTION_FACTS;
  const symbol *s = program_symbol(scan->program, callee);
  return s && s->kind == SYMBOL_FUNCTION ? FUNCTION_FACTS : facts_declared(callee);
}

static unsigned facts_kept_by(facts_scan *scan, LLVMValueRef instruction) {
  switch (LLVMGetInstructionOpcode(instruction)) {
  case LLVMLoad:
    return is_plain_access(instruction) ? facts_kept_by_read(LLVMGetOperand(instruction, 0))
                                        : FACT_NEVER_UNWINDS;
  case LLVMStore:
    return is_plain_access(instruction) ? facts_kept_by_write(LLVMGetOperand(instruction, 1))
                                        : FACT_NEVER_UNWINDS;
  case LLVMCall:
  case LLVMInvoke:
  case LLVMCallBr: return facts_kept_by_call(scan, instruction);
  case LLVMFence:
  case LLVMAtomicRMW:
  case LLVMAtomicCmpXchg:
  case LLVMVAArg: return FACT_NEVER_UNWINDS;
  case LLVMResume: return 0;
  default: return FUNCTION_FACTS;
  }
}

static void scan_function(facts_scan *scan, uint32_t function) {
  program *p = scan->program;
  crash_guard_blame(p->file, ir_name(p->symbols[function].value));
  LLVMValueRef body = program_body(p, &p->symbols[function]);
  unsigned facts = FUNCTION_FACTS;
  FOR_EACH_BLOCK (block, body)
    FOR_EACH_INSTRUCTION (instruction, block) facts &= facts_kept_by(scan, instruction);
  scan->facts[function] = (uint8_t)facts;
}

/* Each function loses a fact at most once, so this is linear in the calls. */
static void tell_callers(facts_scan *scan) {
  program *p = scan->program;
  g_autoptr(GArray) changed = g_array_new(FALSE, FALSE, sizeof(uint32_t));
  for (uint32_t f = 0; f < p->function_count; f++) g_array_append_val(changed, f);
  for (unsigned i = 0; i < changed->len; i++) {
    uint32_t callee = g_array_index(changed, uint32_t, i);
    FOR_EACH_USE (use, p->symbols[callee].value) {
      LLVMValueRef call = LLVMIsAInstruction(LLVMGetUser(use));
      if (!call || ir_callee(call) != p->symbols[callee].value) continue;
      const symbol *s = program_symbol(p, LLVMGetBasicBlockParent(LLVMGetInstructionParent(call)));
      if (!s || s->kind != SYMBOL_FUNCTION) continue;
      uint32_t caller = program_ordinal(p, s);
      if (!(scan->facts[caller] & ~scan->facts[callee])) continue;
      scan->facts[caller] &= scan->facts[callee];
      g_array_append_val(changed, caller);
    }
  }
}

static unsigned facts_of_address(LLVMValueRef address, unsigned depth) {
  unsigned facts = depth < 100 ? VARIABLE_FACTS : 0;
  for (LLVMUseRef use = LLVMGetFirstUse(address); use && facts; use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    if (is_offset(user))
      facts &= facts_of_address(user, depth + 1);
    else if (LLVMIsAStoreInst(user))
      facts &= LLVMGetOperand(user, 0) == address ? 0 : FACT_NEVER_ESCAPES;
    else if (LLVMIsAMemIntrinsic(user))
      facts &= LLVMGetOperand(user, 0) == address ? FACT_NEVER_ESCAPES : VARIABLE_FACTS;
    else if (!LLVMIsALoadInst(user))
      facts = 0;
  }
  return facts;
}

static bool is_known_outside(const facts_scan *scan, const symbol *variable) {
  const program *p = scan->program;
  const char *name = program_link_name(variable->value), *section = LLVMGetSection(variable->value);
  if (!ir_is_local(variable->value) && (p->exports || p->has_libraries || libraries_find(name)))
    return true;
  return (section && *section) || LLVMIsExternallyInitialized(variable->value) ||
         variable->named_by_object || (scan->assembly->len && strstr(scan->assembly->str, name));
}

bool facts_scan_step(facts_scan *scan) {
  program *p = scan->program;
  if (!p->facts || p->facts->known) return false;
  if (scan->next < p->function_count) {
    scan_function(scan, scan->next++);
    return true;
  }
  /* The bodies that we know of but a library has the code of can use our variables too. */
  for (symbol *s = p->symbols + p->function_count; s < p->symbols + p->symbol_count; s++)
    if (LLVMIsAFunction(s->value) && !LLVMIsDeclaration(s->value)) program_body(p, s);
  tell_callers(scan);
  for (uint32_t i = p->function_count; i < p->symbol_count; i++) {
    const symbol *s = &p->symbols[i];
    if (s->kind == SYMBOL_VARIABLE && !LLVMIsGlobalConstant(s->value) && !is_known_outside(scan, s))
      scan->facts[i] = (uint8_t)facts_of_address(s->value, 0);
  }
  p->facts->moves_stack_pointer =
      strstr(scan->assembly->str, "rsp") || strstr(scan->assembly->str, "push");
  p->facts->known = true;
  return true;
}
