#include "runtime/extract/aliases.h"

#include "runtime/extract/facts.h"

#include <string.h>

/* NULL for anything but a load or store that is not of a local. */
static LLVMValueRef address_of(LLVMValueRef access) {
  LLVMValueRef address = LLVMIsALoadInst(access)    ? LLVMGetOperand(access, 0)
                         : LLVMIsAStoreInst(access) ? LLVMGetOperand(access, 1)
                                                    : NULL;
  return LLVMIsAAllocaInst(address) ? NULL : address;
}

static bool is_by_name(const program *p, LLVMValueRef address) {
  return has_fact(p, facts_variable_at(p, address), FACT_NEVER_ESCAPES);
}

static LLVMMetadataRef named_node(LLVMContextRef context, const char *name,
                                  LLVMMetadataRef parent) {
  LLVMMetadataRef parts[] = {LLVMMDStringInContext2(context, name, strlen(name)), parent};
  return LLVMMDNodeInContext2(context, parts, parent ? 2 : 1);
}

void aliases_mark(unit *u, const GPtrArray *pairs) {
  const program *p = u->program;
  /* Facts can arrive at any time; all accesses must be judged by the same ones. */
  g_autofree bool *by_name = g_new0(bool, pairs->len);
  bool any = false, known = facts_are_known(p);
  for (unsigned i = 0; known && i < pairs->len; i += 2)
    any |= by_name[i] = address_of(pairs->pdata[i]) && is_by_name(p, address_of(pairs->pdata[i]));
  if (!any) return;
  LLVMMetadataRef scope = named_node(p->context, "named", named_node(p->context, "jitune", NULL));
  LLVMValueRef scopes =
      LLVMMetadataAsValue(p->context, LLVMMDNodeInContext2(p->context, &scope, 1));
  unsigned inside = LLVMGetMDKindIDInContext(p->context, "alias.scope", strlen("alias.scope"));
  unsigned outside = LLVMGetMDKindIDInContext(p->context, "noalias", strlen("noalias"));
  for (unsigned i = 0; i < pairs->len; i += 2) {
    LLVMValueRef access = pairs->pdata[i + 1];
    unsigned kind = by_name[i] ? inside : outside;
    if (address_of(pairs->pdata[i]) && !LLVMGetMetadata(access, kind))
      LLVMSetMetadata(access, kind, scopes);
  }
}
