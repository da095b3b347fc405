#include "runtime/link/orc.h"

#include "passes/compiler.h"
#include "passes/llvm_errors.h"
#include "runtime/channel.h"
#include "runtime/guest/debugger.h"

#include <llvm-c/LLJIT.h>
#include <llvm-c/OrcEE.h>
#include <string.h>

typedef struct {
  const char *name; /* interned */
  orc_extent extent;
} section;

struct orc {
  space *space; /* for the object in hand */
  bool debugger, guest_data;
  LLVMOrcLLJITRef jit;
  LLVMOrcExecutionSessionRef session;
  LLVMOrcJITDylibRef library;
  GArray *sections; /* of the object in hand */
  uintptr_t code_start;
  GError *failure;
};

static uint8_t *allocate(orc *o, arena *where, uintptr_t size, unsigned alignment,
                         const char *name) {
  section placed = {g_intern_string(name),
                    {(uintptr_t)arena_allocate(where, size, alignment), size}};
  g_array_append_val(o->sections, placed);
  return (uint8_t *)placed.extent.start;
}

static uint8_t *allocate_code(void *context, uintptr_t size, unsigned alignment, unsigned id,
                              const char *name) {
  (void)id;
  orc *o = context;
  return allocate(o, &o->space->code, size, alignment, name);
}

static uint8_t *allocate_data(void *context, uintptr_t size, unsigned alignment, unsigned id,
                              const char *name, LLVMBool read_only) {
  (void)id;
  orc *o = context;
  bool private =
      o->guest_data && !read_only && strcmp(name, ".got") != 0 && strcmp(name, ".eh_frame") != 0;
  return allocate(o, private ? &o->space->data : &o->space->tables, size, alignment, name);
}

static void *same_context(void *context) { return context; }
static void keep_memory(void *context) { (void)context; }

static LLVMBool leave_protection(void *context, char **message) {
  (void)context, (void)message;
  return false;
}

static LLVMOrcObjectLayerRef create_layer(void *context, LLVMOrcExecutionSessionRef session,
                                          const char *triple) {
  (void)triple;
  LLVMOrcObjectLayerRef layer =
      LLVMOrcCreateRTDyldObjectLinkingLayerWithMCJITMemoryManagerLikeCallbacks(
          session, context, same_context, keep_memory, allocate_code, allocate_data,
          leave_protection, keep_memory);
  if (((orc *)context)->debugger)
    LLVMOrcRTDyldObjectLinkingLayerRegisterJITEventListener(layer,
                                                            LLVMCreateGDBRegistrationListener());
  return layer;
}

static void keep_first_failure(void *context, LLVMErrorRef failure) {
  orc *o = context;
  llvm_succeeded(failure, o->failure ? NULL : &o->failure);
}

orc *orc_new(bool debugger, GError **error) {
  g_autofree orc *o = g_new0(orc, 1);
  o->debugger = debugger;
  LLVMOrcLLJITBuilderRef builder = LLVMOrcCreateLLJITBuilder();
  LLVMOrcLLJITBuilderSetJITTargetMachineBuilder(
      builder, LLVMOrcJITTargetMachineBuilderCreateFromTargetMachine(compiler_machine_new()));
  LLVMOrcLLJITBuilderSetObjectLinkingLayerCreator(builder, create_layer, o);
  if (!llvm_succeeded(LLVMOrcCreateLLJIT(&o->jit, builder), error)) return NULL;
  o->session = LLVMOrcLLJITGetExecutionSession(o->jit);
  LLVMOrcExecutionSessionSetErrorReporter(o->session, keep_first_failure, o);
  /* Not LLJIT's main library, which defines an atexit and a __dso_handle of its own. */
  o->library = LLVMOrcExecutionSessionCreateBareJITDylib(o->session, "program");
  o->sections = g_array_new(FALSE, FALSE, sizeof(section));
  return g_steal_pointer(&o);
}

bool orc_define(orc *o, const GArray *symbols, GError **error) {
  if (!symbols->len) return true;
  g_autofree LLVMOrcCSymbolMapPair *pairs = g_new(LLVMOrcCSymbolMapPair, symbols->len);
  for (unsigned i = 0; i < symbols->len; i++) {
    const orc_symbol *s = &g_array_index(symbols, orc_symbol, i);
    pairs[i] = (LLVMOrcCSymbolMapPair){LLVMOrcExecutionSessionIntern(o->session, s->name),
                                       {s->address, {LLVMJITSymbolGenericFlagsExported, 0}}};
  }
  return llvm_succeeded(
      LLVMOrcJITDylibDefine(o->library, LLVMOrcAbsoluteSymbols(pairs, symbols->len)), error);
}

static void looked_up(LLVMErrorRef failure, LLVMOrcCSymbolMapPairs found, size_t count,
                      void *context) {
  (void)found, (void)count;
  keep_first_failure(context, failure);
}

/* LLVM's listener has told this process's debugger interface; the guest's is the one that counts.
 */
static void queue_for_debugger(orc *o) {
  const debug_entry *made = debugger_state.relevant;
  debug_entry *entry =
      arena_allocate(&o->space->tables, sizeof *entry + made->size, sizeof(void *));
  if (!entry) return;
  *entry = (debug_entry){.file = memcpy(entry + 1, made->file, made->size), .size = made->size};
  entry->next = the_channel()->debug_entries;
  while (!atomic_compare_exchange_weak(&the_channel()->debug_entries, &entry->next, entry))
    continue;
}

bool orc_link(orc *o, space *into, const char *object, size_t size, const char *export,
              bool guest_data, GError **error) {
  g_array_set_size(o->sections, 0);
  o->space = into;
  o->guest_data = guest_data;
  o->code_start = o->space->code.next = align_up(o->space->code.next, SPACE_GRANULE);
  LLVMOrcResourceTrackerRef tracker = LLVMOrcJITDylibCreateResourceTracker(o->library);
  keep_first_failure(
      o, LLVMOrcLLJITAddObjectFileWithRT(
             o->jit, tracker, LLVMCreateMemoryBufferWithMemoryRange(object, size, "", false)));
  /* The session has no threads, so the lookup has linked the object when it returns. */
  LLVMOrcCJITDylibSearchOrderElement where = {o->library,
                                              LLVMOrcJITDylibLookupFlagsMatchAllSymbols};
  LLVMOrcCLookupSetElement what = {LLVMOrcExecutionSessionIntern(o->session, export),
                                   LLVMOrcSymbolLookupFlagsRequiredSymbol};
  LLVMOrcExecutionSessionLookup(o->session, LLVMOrcLookupKindStatic, &where, 1, &what, 1, looked_up,
                                o);
  if (o->debugger && !o->failure) queue_for_debugger(o);
  keep_first_failure(o, LLVMOrcResourceTrackerRemove(tracker));
  LLVMOrcReleaseResourceTracker(tracker);
  if (!o->failure) return true;
  g_propagate_error(error, g_steal_pointer(&o->failure));
  return false;
}

orc_extent orc_section(const orc *o, const char *name) {
  for (unsigned i = 0; i < o->sections->len; i++) {
    const section *s = &g_array_index(o->sections, section, i);
    if (strcmp(s->name, name) == 0) return s->extent;
  }
  return (orc_extent){0, 0};
}

orc_extent orc_code(const orc *o) {
  return (orc_extent){o->code_start, o->space->code.next - o->code_start};
}
