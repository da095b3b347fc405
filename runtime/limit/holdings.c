#include "runtime/limit/holdings.h"

#include "runtime/limit/pool.h"
#include "runtime/link/elf_file.h"

struct holdings {
  engine *engine;
  census *census;
  pool code, tables;
  GPtrArray *all;
  GHashTable *by_object; /* code_object -> holding */
  size_t size;
};

/* The rest stays for the baseline. */
static pool pool_over_upper_half(arena *a) {
  arena half = {align_up((a->next + a->end) / 2, SPACE_PAGE), a->end};
  a->end = half.next;
  return pool_over(half);
}

holdings *holdings_new(engine *e, census *c) {
  holdings *h = g_new(holdings, 1);
  *h = (holdings){e,
                  c,
                  pool_over_upper_half(&e->program->space.code),
                  pool_over_upper_half(&e->program->space.tables),
                  g_ptr_array_new(),
                  g_hash_table_new(NULL, NULL),
                  0};
  return h;
}

const GPtrArray *holdings_all(const holdings *h) { return h->all; }
size_t holdings_size(const holdings *h) { return h->size; }

const code_object *holdings_link(holdings *h, const artifact *code, GArray *calls, GError **error) {
  elf_file file = elf_view(g_bytes_get_data(code->object, NULL));
  size_t size = artifact_size(code);
  /* What the linker adds for a relocation or a symbol is smaller than that is in the file. */
  size_t most = size + g_bytes_get_size(code->object);
  holding held = {.function = code->function,
                  .loop = code->loop,
                  .size = size,
                  .code = pool_take(&h->code, most),
                  .tables = pool_take(&h->tables, most),
                  .pinned = elf_size_of(&file, SHF_WRITE) > 0};
  space into = {.code = held.code, .tables = held.tables};
  const code_object *linked = NULL;
  if (held.code.end && held.tables.end)
    linked = linker_link_into(h->engine->linker, &into, code->object, code->level, code->loop,
                              calls, error);
  else
    error_set(error, "no room for more code");
  if (!linked) {
    pool_give(&h->code, held.code);
    pool_give(&h->tables, held.tables);
    return NULL;
  }
  pool_trim(&h->code, &held.code, into.code);
  pool_trim(&h->tables, &held.tables, into.tables);
  space_set_owner(held.code.next, held.code.end, linked);
  space *whole = &h->engine->program->space;
  whole->pooled_code_end = MAX(whole->pooled_code_end, held.code.end);
  held.entry = linked->ranges[0].start;
  held.calls = g_array_ref(calls);
  holding *kept = g_memdup2(&held, sizeof held);
  g_ptr_array_add(h->all, kept);
  g_hash_table_insert(h->by_object, (void *)linked, kept);
  h->size += size;
  return linked;
}

bool holdings_is_retired(const holdings *h, const holding *held) {
  return engine_version(h->engine, held->function, held->loop)->address != held->entry &&
         the_channel()->functions[held->function].code != held->entry;
}

static void mark(void *context, uintptr_t address) {
  const holdings *h = context;
  holding *held = g_hash_table_lookup(h->by_object, space_owner(address));
  if (held) held->in_use = true;
}

static void release(holdings *h, holding *held) {
  stubs_forget(h->engine->stubs, held->calls);
  g_hash_table_remove(h->by_object, space_owner(held->code.next));
  space_set_owner(held->code.next, held->code.end, NULL);
  pool_give(&h->code, held->code);
  pool_give(&h->tables, held->tables);
  h->size -= held->size;
  g_array_unref(held->calls);
  g_free(held);
}

bool holdings_sweep(holdings *h) {
  /* A guest can clear a slot during the census, and then still enter the code that it held. */
  g_autofree bool *retired = g_new(bool, h->all->len + 1);
  for (unsigned i = 0; i < h->all->len; i++) {
    holding *held = h->all->pdata[i];
    held->in_use = held->pinned;
    retired[i] = holdings_is_retired(h, held);
  }
  if (!census_take(h->census, true, mark, h)) return false;
  for (unsigned i = h->all->len; i-- > 0;)
    if (retired[i] && !((holding *)h->all->pdata[i])->in_use)
      release(h, g_ptr_array_steal_index_fast(h->all, i));
  return true;
}
