#include "runtime/load/program.h"

#include "features/ir.h"
#include "passes/compiler.h"
#include "runtime/channel.h"
#include "runtime/crash_guard.h"
#include "runtime/load/exports.h"
#include "runtime/load/frontend.h"
#include "runtime/load/libraries.h"

#include <stdlib.h>
#include <string.h>

const char *program_link_name(LLVMValueRef global) {
  const char *name = ir_name(global);
  return name + (*name == '\1'); /* the mark of an asm label */
}

static uintptr_t find_external(LLVMValueRef global) {
  const char *name = program_link_name(global);
  uintptr_t address = libraries_find(name);
  return !address && libraries_load_for(name) ? libraries_find(name) : address;
}

static symbol classify(LLVMValueRef global) {
  symbol s = {.value = global};
  bool per_thread = LLVMIsAGlobalVariable(global) && LLVMIsThreadLocal(global);
  LLVMLinkage linkage = LLVMGetLinkage(global);
  if (LLVMIsDeclaration(global) || linkage == LLVMAvailableExternallyLinkage)
    s.address = find_external(global);
  if (s.address)
    s.kind = per_thread ? SYMBOL_EXTERNAL_THREAD_LOCAL : SYMBOL_EXTERNAL;
  else if (LLVMIsDeclaration(global))
    s.kind = linkage == LLVMExternalWeakLinkage ? SYMBOL_ABSENT : SYMBOL_UNDEFINED;
  else if (LLVMIsAFunction(global))
    s.kind = SYMBOL_FUNCTION;
  else if (LLVMIsAGlobalIFunc(global))
    s.kind = SYMBOL_IFUNC;
  else
    s.kind = per_thread ? SYMBOL_THREAD_LOCAL : SYMBOL_VARIABLE;
  return s;
}

static void add_symbol(LLVMValueRef global, GArray *functions, GArray *others) {
  if (g_str_has_prefix(ir_name(global), "llvm.")) return;
  symbol s = classify(global);
  g_array_append_val(s.kind == SYMBOL_FUNCTION ? functions : others, s);
}

static void number_symbols(program *p) {
  GArray *symbols = g_array_new(FALSE, FALSE, sizeof(symbol));
  g_autoptr(GArray) others = g_array_new(FALSE, FALSE, sizeof(symbol));
  FOR_EACH_FUNCTION (function, p->module) add_symbol(function, symbols, others);
  for (LLVMValueRef g = LLVMGetFirstGlobalIFunc(p->module); g; g = LLVMGetNextGlobalIFunc(g))
    add_symbol(g, symbols, others);
  for (LLVMValueRef g = LLVMGetFirstGlobal(p->module); g; g = LLVMGetNextGlobal(g))
    add_symbol(g, symbols, others);
  p->function_count = symbols->len;
  g_array_append_vals(symbols, others->data, others->len);
  p->symbol_count = symbols->len;
  p->symbols = (void *)g_array_free(symbols, FALSE);

  /* Code differs with what the libraries define, though not with where. */
  g_autofree uint8_t *kinds = g_malloc(p->symbol_count + 1);
  for (uint32_t i = 0; i < p->symbol_count; i++) {
    g_hash_table_insert(p->ordinals, p->symbols[i].value, GUINT_TO_POINTER(i + 1));
    kinds[i] = (uint8_t)p->symbols[i].kind;
  }
  cache_key_add(&p->key, kinds, p->symbol_count);
}

static bool place_stubs(program *p, GError **error) {
  if (p->function_count > FUNCTION_LIMIT)
    return fail(error, "%s: has %u functions; the limit is %d", p->file, p->function_count,
                FUNCTION_LIMIT);
  channel *c = arena_allocate(&p->space.tables, sizeof *c, SPACE_GRANULE);
  c->functions =
      arena_allocate(&p->space.tables, p->function_count * sizeof(function_slot), SPACE_GRANULE);
  for (symbol *s = p->symbols; s < p->symbols + p->symbol_count; s++) {
    if (s->kind != SYMBOL_FUNCTION && s->kind != SYMBOL_IFUNC) continue;
    unsigned alignment = s->kind == SYMBOL_FUNCTION ? LLVMGetAlignment(s->value) : 0;
    s->address = (uintptr_t)arena_allocate(&p->space.code, STUB_SIZE, MAX(alignment, STUB_SIZE));
    if (!s->address) return fail(error, "%s: its functions' alignments are too large", p->file);
  }
  return true;
}

static void describe_host(program *p) {
  p->host_cpu = LLVMGetHostCPUName();
  /* Fusing multiplications with additions would round otherwise than the IR's own CPU does. */
  char *all = LLVMGetHostCPUFeatures();
  p->host_features = g_strconcat(all, ",-fma,-fma4", NULL);
  LLVMDisposeMessage(all);
  cache_key_add_text(&p->key, p->host_cpu);
  cache_key_add_text(&p->key, p->host_features);
}

/* An archive gives the members that define what the program only declares. */
static bool merge_objects(program *p, GPtrArray *paths, GError **error) {
  g_autoptr(GPtrArray) wanted = g_ptr_array_new();
  FOR_EACH_FUNCTION (function, p->module)
    if (LLVMIsDeclaration(function)) g_ptr_array_add(wanted, (char *)program_link_name(function));
  for (LLVMValueRef g = LLVMGetFirstGlobal(p->module); g; g = LLVMGetNextGlobal(g))
    if (LLVMIsDeclaration(g)) g_ptr_array_add(wanted, (char *)program_link_name(g));
  if (!(p->objects = frontend_merge_objects(paths, wanted, error))) return false;
  cache_key_add(&p->key, g_bytes_get_data(p->objects, NULL), g_bytes_get_size(p->objects));
  return true;
}

program *program_open(const job *j, const source_options *options, GError **error) {
  g_autofree program *p = g_new0(program, 1);
  sources loaded;
  if (!space_open(&p->space, error) || !sources_load(&loaded, j, options, error)) return NULL;
  p->file = j->files[1] ? g_strjoinv(", ", j->files) : j->files[0];
  crash_guard_blame(p->file, NULL);
  p->module = loaded.module;
  p->context = LLVMGetModuleContext(p->module);
  p->key = loaded.key;
  p->has_libraries = (j->libraries && *j->libraries) || loaded.libraries->len;
  cache_key_add(&p->key, &p->has_libraries, sizeof p->has_libraries);
  p->verified = loaded.verified;
  p->debug_info = options->debug_info;
  if (!*LLVMGetDataLayoutStr(p->module)) LLVMSetDataLayout(p->module, COMPILER_DATA_LAYOUT);
  p->layout = LLVMGetModuleDataLayout(p->module);
  p->ordinals = g_hash_table_new(NULL, NULL);
  p->linker_symbols = g_hash_table_new(g_str_hash, g_str_equal);
  p->label_numbers = g_hash_table_new(NULL, NULL);
  p->native_hooks = g_array_new(FALSE, FALSE, sizeof(hook_section));
  p->body_loader = LLVMCreateFunctionPassManagerForModule(p->module);
  /* A library that does not load by itself may need the program's symbols. */
  if (!libraries_load(j, &loaded, NULL) &&
      !(exports_open(p, error) && libraries_load(j, &loaded, error)))
    return NULL;
  if (loaded.objects->len && !merge_objects(p, loaded.objects, error)) return NULL;
  number_symbols(p);
  describe_host(p);
  return place_stubs(p, error) ? g_steal_pointer(&p) : NULL;
}

symbol *program_symbol(const program *p, LLVMValueRef global) {
  unsigned position = GPOINTER_TO_UINT(g_hash_table_lookup(p->ordinals, global));
  return position ? &p->symbols[position - 1] : NULL;
}

static int compare_address(const void *key, const void *element) {
  uintptr_t wanted = *(const uintptr_t *)key, found = ((const symbol *)element)->address;
  return (wanted > found) - (wanted < found);
}

symbol *program_function_at(const program *p, uintptr_t address) {
  return bsearch(&address, p->symbols, p->function_count, sizeof(symbol), compare_address);
}

LLVMValueRef program_global_named(const program *p, const char *name) {
  LLVMValueRef global = LLVMGetNamedFunction(p->module, name);
  if (!global) global = LLVMGetNamedGlobal(p->module, name);
  if (!global) global = LLVMGetNamedGlobalAlias(p->module, name, strlen(name));
  return global ? global : LLVMGetNamedGlobalIFunc(p->module, name, strlen(name));
}

LLVMValueRef program_body(program *p, symbol *function) {
  if (!function->body_loaded && !p->verified) sources_read_body(p->body_loader, function->value);
  function->body_loaded = true;
  return function->value;
}
