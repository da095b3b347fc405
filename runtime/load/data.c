#include "runtime/load/data.h"

#include "features/ir.h"
#include "runtime/load/constants.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { DEFAULT_PRIORITY = 65535 };

static size_t size_of(const program *p, const symbol *s) {
  return LLVMABISizeOfType(p->layout, LLVMGlobalGetValueType(s->value));
}

static const char *section_of(const symbol *s) {
  const char *section = LLVMGetSection(s->value);
  return section && *section ? section : NULL;
}

static bool place(program *p, symbol *s, arena *where, GError **error) {
  /* An empty variable takes a byte to have an address of its own, unless it is in an array. */
  size_t size = MAX(size_of(p, s), section_of(s) ? 0 : 1);
  s->address = (uintptr_t)arena_allocate(where, size, data_alignment(p, s));
  return s->address ||
         fail(error, "its variables exceed the limit of %d MiB", (SPACE_END - SPACE_DATA) >> 20);
}

unsigned data_alignment(const program *p, const symbol *variable) {
  return LLVMPreferredAlignmentOfGlobal(p->layout, variable->value);
}

typedef enum { GROUP_CONSTANT, GROUP_INITIALISED, GROUP_ZERO } group;

static group group_of(const symbol *s) {
  if (LLVMIsGlobalConstant(s->value)) return GROUP_CONSTANT;
  return LLVMIsNull(LLVMGetInitializer(s->value)) ? GROUP_ZERO : GROUP_INITIALISED;
}

static bool place_section(program *p, const char *name, GPtrArray *members, GError **error) {
  for (unsigned i = 0; i < members->len; i++)
    if (!place(p, members->pdata[i], &p->space.data, error)) return false;
  g_hash_table_insert(p->linker_symbols, g_strconcat("__start_", name, NULL),
                      (void *)((symbol *)members->pdata[0])->address);
  g_hash_table_insert(p->linker_symbols, g_strconcat("__stop_", name, NULL),
                      (void *)p->space.data.next);
  return true;
}

static bool place_sections(program *p, GError **error) {
  g_autoptr(GHashTable) sections =
      g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
  for (symbol *s = p->symbols + p->function_count; s < p->symbols + p->symbol_count; s++) {
    const char *section = s->kind == SYMBOL_VARIABLE ? section_of(s) : NULL;
    if (!section) continue;
    if (!g_hash_table_contains(sections, section))
      g_hash_table_insert(sections, (char *)section, g_ptr_array_new());
    g_ptr_array_add(g_hash_table_lookup(sections, section), s);
  }
  GHashTableIter each;
  g_hash_table_iter_init(&each, sections);
  for (void *name, *members; g_hash_table_iter_next(&each, &name, &members);)
    if (!place_section(p, name, members, error)) return false;
  return true;
}

static bool place_group(program *p, group g, GError **error) {
  for (symbol *s = p->symbols + p->function_count; s < p->symbols + p->symbol_count; s++)
    if (s->kind == SYMBOL_VARIABLE && !section_of(s) && group_of(s) == g &&
        !place(p, s, &p->space.data, error))
      return false;
  return true;
}

/* Defines those of the names that the program uses without defining them. */
static void provide(program *p, uintptr_t address, const char *const *names) {
  for (; *names; names++) {
    LLVMValueRef global = program_global_named(p, *names);
    if (global && LLVMIsDeclaration(global))
      g_hash_table_insert(p->linker_symbols, (char *)*names, (void *)address);
  }
}

static bool place_variables(program *p, guest_image *image, GError **error) {
  arena *data = &p->space.data;
  provide(p, SPACE_CODE, (const char *[]){"__executable_start", NULL});
  provide(p, SPACE_OWNERS, (const char *[]){"etext", "_etext", "__etext", NULL});
  if (!place_group(p, GROUP_CONSTANT, error)) return false;
  image->constants_end = data->next = align_up(data->next, SPACE_PAGE);
  provide(p, data->next, (const char *[]){"data_start", "__data_start", NULL});
  if (!place_group(p, GROUP_INITIALISED, error) || !place_sections(p, error)) return false;
  provide(p, data->next, (const char *[]){"edata", "_edata", "__bss_start", NULL});
  if (!place_group(p, GROUP_ZERO, error)) return false;
  provide(p, data->next, (const char *[]){"end", "_end", NULL});
  return true;
}

static bool place_thread_locals(program *p, tls_layout *tls, GError **error) {
  arena block = {TLS_HEADER_SIZE, SPACE_END - SPACE_DATA};
  tls->alignment = SPACE_PAGE;
  tls->imports = g_array_new(FALSE, FALSE, sizeof(tls_import));
  for (symbol *s = p->symbols + p->function_count; s < p->symbols + p->symbol_count; s++) {
    if (s->kind == SYMBOL_THREAD_LOCAL) {
      if (!place(p, s, &block, error)) return false;
      tls->alignment = MAX(tls->alignment, data_alignment(p, s));
      if (group_of(s) != GROUP_ZERO) tls->initial_size = block.next;
    } else if (s->kind == SYMBOL_EXTERNAL_THREAD_LOCAL) {
      s->address = (uintptr_t)arena_allocate(&block, sizeof(void *), sizeof(void *));
      tls_import import = {program_link_name(s->value), s->address};
      g_array_append_val(tls->imports, import);
    }
  }
  tls->size = block.next;
  return true;
}

bool data_place(program *p, size_t spare, guest_image *image, GError **error) {
  if (!place_variables(p, image, error) || !place_thread_locals(p, &image->tls, error))
    return false;
  p->space.data.end = MIN(p->space.data.end, p->space.data.next + spare);
  return space_map_data(&p->space, error);
}

typedef struct {
  uint64_t priority;
  uintptr_t function;
} hook;

static int by_priority(const void *left, const void *right) {
  uint64_t a = ((const hook *)left)->priority, b = ((const hook *)right)->priority;
  return (a > b) - (a < b);
}

static void add_hook(GArray *hooks, uint64_t priority, uintptr_t function) {
  if (function) g_array_append_val(hooks, ((hook){priority, function}));
}

static void add_section_hooks(GArray *hooks, hook_section section, const char *prefix) {
  bool earliest = strcmp(section.name, ".preinit_array") == 0 && strcmp(prefix, ".init_array") == 0;
  if (!earliest && !g_str_has_prefix(section.name, prefix)) return;
  const char *dot = strchr(section.name + 1, '.');
  uint64_t priority = dot ? g_ascii_strtoull(dot + 1, NULL, 10) : DEFAULT_PRIORITY;
  for (size_t i = 0; i < section.size / sizeof(uintptr_t); i++)
    add_hook(hooks, earliest ? 0 : priority, ((const uintptr_t *)section.address)[i]);
}

/* The functions of one of LLVM's lists and of the equivalent sections, in order of priority. */
static GArray *hooks_new(const program *p, const char *list_name, const char *section_prefix) {
  g_autoptr(GArray) hooks = g_array_new(FALSE, FALSE, sizeof(hook));
  for (const symbol *s = p->symbols + p->function_count; s < p->symbols + p->symbol_count; s++)
    if (s->kind == SYMBOL_VARIABLE && section_of(s))
      add_section_hooks(hooks, (hook_section){section_of(s), s->address, size_of(p, s)},
                        section_prefix);
  LLVMValueRef list = LLVMGetNamedGlobal(p->module, list_name);
  LLVMValueRef entries = list ? LLVMGetInitializer(list) : NULL;
  for (unsigned i = 0; entries && i < LLVMGetArrayLength2(LLVMTypeOf(entries)); i++) {
    LLVMValueRef entry = LLVMGetAggregateElement(entries, i);
    add_hook(hooks, constant_value(p, LLVMGetAggregateElement(entry, 0)),
             constant_value(p, LLVMGetAggregateElement(entry, 1)));
  }
  for (unsigned i = 0; i < p->native_hooks->len; i++)
    add_section_hooks(hooks, g_array_index(p->native_hooks, hook_section, i), section_prefix);
  g_array_sort(hooks, by_priority); /* stable */
  GArray *functions = g_array_new(FALSE, FALSE, sizeof(uintptr_t));
  for (unsigned i = 0; i < hooks->len; i++)
    g_array_append_val(functions, g_array_index(hooks, hook, i).function);
  return functions;
}

void data_fill(program *p, guest_image *image) {
  image->tls.initial = g_malloc0(image->tls.initial_size + 1);
  for (const symbol *s = p->symbols + p->function_count; s < p->symbols + p->symbol_count; s++) {
    if (s->kind == SYMBOL_VARIABLE)
      constant_write(p, LLVMGetInitializer(s->value), (uint8_t *)s->address);
    if (s->kind == SYMBOL_THREAD_LOCAL && s->address < image->tls.initial_size)
      constant_write(p, LLVMGetInitializer(s->value), image->tls.initial + s->address);
  }
  mprotect((void *)SPACE_DATA, image->constants_end - SPACE_DATA, PROT_READ);
  image->constructors = hooks_new(p, "llvm.global_ctors", ".init_array");
  image->destructors = hooks_new(p, "llvm.global_dtors", ".fini_array");
}
