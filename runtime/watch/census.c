#include "runtime/watch/census.h"

#include "runtime/direct/x86.h"
#include "runtime/extract/facts.h"
#include "runtime/watch/guest_memory.h"
#include "runtime/watch/stack_walk.h"
#include "runtime/watch/threads.h"

#include <string.h>

enum { RED_ZONE = 128, MOST_FRAMES_WALKED = 256, TRIES = 3, LARGEST_STACK = 128 << 20 };

struct census {
  engine *engine;
  stack_walker *walker;
  GArray *held; /* of held_thread */
  address_sink *sink;
  void *context;
};

census *census_new(engine *e) {
  census *c = g_new(census, 1);
  *c = (census){e, stack_walker_new(), g_array_new(FALSE, FALSE, sizeof(held_thread)), NULL, NULL};
  return c;
}

void census_tidy(census *c) {
  for (unsigned i = c->held->len; i-- > 0;)
    if (thread_release(&g_array_index(c->held, held_thread, i)))
      g_array_remove_index_fast(c->held, i);
}

/* Code addresses fit in 32 bits, and may be stored so. */
static void search(void *context, const void *bytes, size_t size) {
  const census *c = context;
  const space where = c->engine->program->space;
  for (const uint32_t *word = bytes; word < (const uint32_t *)bytes + size / sizeof *word; word++)
    if (space_may_hold_code(&where, *word)) c->sink(c->context, *word);
}

/* A walk skips the stale return addresses in frames, which would keep code for ever. It trusts only
 * compiled code's unwind tables, and not those after a `leave`. The rest is searched. */
static void search_stack(census *c, stack_copy stack) {
  const uint8_t *bytes = stack.bytes;
  uintptr_t bottom = stack.stack_pointer;
  size_t size = stack.size, searched_to = 0;
  const uint8_t *next = (const uint8_t *)stack.instruction_pointer;
  bool walkable = next && space_range(stack.instruction_pointer) && next[-1] != LEAVE;
  for (unsigned depth = 0; walkable && depth < MOST_FRAMES_WALKED; depth++) {
    if (!stack_walker_step(c->walker, &stack)) break;
    if (depth == 0) searched_to = stack.stack_pointer - bottom;
    c->sink(c->context, stack.instruction_pointer);
    walkable = space_range(stack.instruction_pointer);
  }
  search(c, bytes, searched_to);
  search(c, stack.bytes, size - (stack.stack_pointer - bottom));
}

static bool search_thread(census *c, const held_thread *t, const GArray *mappings) {
  const struct user_regs_struct *r = &t->registers;
  search(c, r, sizeof *r);
  const arena *mapping = guest_mapping_at(mappings, r->rsp);
  if (!mapping || mapping->end - r->rsp > LARGEST_STACK) return false;
  uintptr_t start = MAX(mapping->next, (r->rsp - RED_ZONE) & ~(uintptr_t)3);
  g_autofree uint8_t *copy = g_malloc(mapping->end - start);
  if (!guest_read(t->id, start, copy, mapping->end - start)) return false;
  search(c, copy, r->rsp - start);
  search_stack(c, (stack_copy){t->state == THREAD_STOPPED ? r->rip : 0, r->rsp, r->rbp,
                               copy + (r->rsp - start), mapping->end - r->rsp});
  return true;
}

/* Threads are looked at one by one, since none can give another a frame. */
static bool search_threads(census *c, const GArray *threads, pid_t reader) {
  g_autoptr(GArray) mappings = guest_mappings_new(reader);
  for (unsigned i = 0, tries = 0; i < threads->len;) {
    held_thread t = thread_hold(g_array_index(threads, pid_t, i));
    bool found =
        t.state == THREAD_GONE ||
        (t.state != THREAD_UNKNOWN && search_thread(c, &t, mappings) && thread_stood_still(&t));
    if (!thread_release(&t)) g_array_append_val(c->held, t);
    tries = found ? 0 : tries + 1;
    if (tries == TRIES || c->held->len) return false;
    i += found;
  }
  return true;
}

static bool search_everywhere(census *c, const GArray *threads, pid_t reader) {
  for (unsigned i = 0; i < threads->len; i++) {
    held_thread t = thread_hold(g_array_index(threads, pid_t, i));
    search(c, &t.registers, sizeof t.registers);
    g_array_append_val(c->held, t);
  }
  g_autoptr(GArray) threads_now = threads_list_new(c->engine->guest);
  bool found = threads_now->len == threads->len &&
               memcmp(threads_now->data, threads->data, threads->len * sizeof(pid_t)) == 0 &&
               guest_read_all(reader, search, c);
  for (unsigned i = 0; i < c->held->len; i++)
    found &= thread_stood_still(&g_array_index(c->held, held_thread, i));
  census_tidy(c);
  return found;
}

static bool may_own_stacks(const program *p) {
  static const char *const makers[] = {"makecontext", "swapcontext", "sigaltstack", "clone",
                                       "dlopen",      "dlmopen",     "syscall"};
  size_t assembly = 0;
  LLVMGetModuleInlineAsm(p->module, &assembly);
  bool may = assembly || p->objects || p->has_libraries || !facts_are_known(p) ||
             p->facts->moves_stack_pointer;
  for (size_t i = 0; i < G_N_ELEMENTS(makers); i++)
    may |= program_global_named(p, makers[i]) != NULL;
  return may;
}

/* A thread whose memory can be read, and is that of our guest: it may have called exec. */
static pid_t find_reader(const GArray *threads) {
  const _Atomic uint32_t *mark = &the_channel()->alive;
  for (unsigned i = 0; i < threads->len; i++) {
    pid_t id = g_array_index(threads, pid_t, i);
    uint32_t seen = 0;
    if (guest_read(id, (uintptr_t)mark, &seen, sizeof seen) && seen == *mark) return id;
  }
  return 0;
}

bool census_take(census *c, bool thorough, address_sink *sink, void *context) {
  c->sink = sink;
  c->context = context;
  census_tidy(c);
  g_autoptr(GArray) threads = threads_list_new(c->engine->guest);
  pid_t reader = find_reader(threads);
  /* A fork runs the same code, with stacks that cannot be found. */
  if (!reader || c->held->len || (thorough && engine_guests(c->engine) != 1)) return false;
  bool found = thorough && may_own_stacks(c->engine->program)
                   ? search_everywhere(c, threads, reader)
                   : search_threads(c, threads, reader);
  return found && engine_guests(c->engine) == 1 && find_reader(threads);
}
