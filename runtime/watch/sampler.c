#include "runtime/watch/sampler.h"

#include "runtime/clock.h"
#include "runtime/watch/stack_walk.h"
#include "runtime/watch/threads.h"

#include <asm/perf_regs.h>
#include <linux/perf_event.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { RING_BYTES = 16 * SPACE_PAGE, STACK_BYTES = 256, MOST_THREADS = 64 };
static const double THREAD_SEARCH_MS = 100;

struct sampler {
  pid_t guest;
  double period_ms;
  GHashTable *rings; /* thread id -> struct perf_event_mmap_page */
  double searched_ms;
  stack_walker *walker;
};

typedef struct {
  struct perf_event_header header;
  uint64_t abi, frame_pointer, stack_pointer, instruction_pointer, stack_size;
  uint8_t stack[STACK_BYTES];
  uint64_t stack_copied;
} perf_record;

static void *ring_new(pid_t thread, double period_ms) {
  struct perf_event_attr event = {.type = PERF_TYPE_SOFTWARE,
                                  .size = sizeof event,
                                  .config = PERF_COUNT_SW_TASK_CLOCK,
                                  .sample_period = (uint64_t)(period_ms * 1e6),
                                  .sample_type = PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER,
                                  .exclude_kernel = true,
                                  .exclude_hv = true,
                                  .sample_stack_user = STACK_BYTES,
                                  .sample_regs_user = 1 << PERF_REG_X86_BP | 1 << PERF_REG_X86_SP |
                                                      1 << PERF_REG_X86_IP};
  int file = (int)syscall(SYS_perf_event_open, &event, thread, -1, -1, PERF_FLAG_FD_CLOEXEC);
  if (file < 0) return NULL;
  void *ring = mmap(NULL, SPACE_PAGE + RING_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  close(file);
  return ring == MAP_FAILED ? NULL : ring;
}

static void ring_free(void *ring) { munmap(ring, SPACE_PAGE + RING_BYTES); }

static void follow_threads(sampler *s) {
  g_autoptr(GArray) threads = threads_list_new(s->guest);
  GHashTable *rings = g_hash_table_new_full(NULL, NULL, NULL, ring_free);
  for (unsigned i = 0; i < threads->len && g_hash_table_size(rings) < MOST_THREADS; i++) {
    pid_t thread = g_array_index(threads, pid_t, i);
    void *ring = NULL;
    if (!s->rings || !g_hash_table_steal_extended(s->rings, GINT_TO_POINTER(thread), NULL, &ring))
      ring = ring_new(thread, s->period_ms);
    if (ring) g_hash_table_insert(rings, GINT_TO_POINTER(thread), ring);
  }
  g_clear_pointer(&s->rings, g_hash_table_unref);
  s->rings = rings;
  s->searched_ms = wall_ms();
}

bool sampler_is_allowed(void) {
  void *ring = ring_new(0, 1);
  if (ring) ring_free(ring);
  return ring;
}

sampler *sampler_new(pid_t guest, double period_ms) {
  g_autofree sampler *s = g_new0(sampler, 1);
  s->guest = guest;
  s->period_ms = period_ms;
  follow_threads(s);
  if (!g_hash_table_size(s->rings)) {
    g_hash_table_unref(s->rings);
    return NULL;
  }
  s->walker = stack_walker_new();
  return g_steal_pointer(&s);
}

static void read_ring(const uint8_t *data, uint64_t position, void *to, size_t size) {
  size_t start = position % RING_BYTES, before_end = MIN(size, RING_BYTES - start);
  memcpy(to, data + start, before_end);
  memcpy((uint8_t *)to + before_end, data, size - before_end);
}

static void drain_ring(sampler *s, struct perf_event_mmap_page *ring, sample_sink *sink,
                       void *context) {
  const uint8_t *data = (const uint8_t *)ring + SPACE_PAGE;
  uint64_t head = __atomic_load_n(&ring->data_head, __ATOMIC_ACQUIRE);
  perf_record taken;
  for (uint64_t at = ring->data_tail; at < head; at += taken.header.size) {
    read_ring(data, at, &taken, sizeof taken);
    if (taken.header.type != PERF_RECORD_SAMPLE || taken.header.size != sizeof taken) continue;
    const code_range *range = space_range(taken.instruction_pointer);
    if (!range) continue;
    stack_copy stack = {taken.instruction_pointer, taken.stack_pointer, taken.frame_pointer,
                        taken.stack, MIN(taken.stack_copied, STACK_BYTES)};
    bool stepped = range->level && stack_walker_step(s->walker, &stack);
    sink(context, &(sample){range, stepped ? space_range(stack.instruction_pointer) : NULL,
                            (uint32_t)taken.instruction_pointer - range->start, s->period_ms});
  }
  __atomic_store_n(&ring->data_tail, head, __ATOMIC_RELEASE);
}

void sampler_drain(sampler *s, sample_sink *sink, void *context) {
  GHashTableIter each;
  g_hash_table_iter_init(&each, s->rings);
  for (void *ring; g_hash_table_iter_next(&each, NULL, &ring);) drain_ring(s, ring, sink, context);
  if (wall_ms() - s->searched_ms > THREAD_SEARCH_MS) follow_threads(s);
}
