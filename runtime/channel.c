#include "runtime/channel.h"

#include "runtime/guest/kernel.h"

#include <linux/futex.h>
#include <stddef.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { NS_A_SECOND = 1000000000, LIVENESS_CHECK_NS = NS_A_SECOND / 4 };

void futex_wait(const _Atomic uint32_t *word, uint32_t value, int64_t timeout_ns) {
  struct timespec timeout = {timeout_ns / NS_A_SECOND, timeout_ns % NS_A_SECOND};
  KERNEL(SYS_futex, (long)word, FUTEX_WAIT, value, (long)&timeout);
}

void futex_bump(_Atomic uint32_t *word) {
  ++*word;
  KERNEL(SYS_futex, (long)word, FUTEX_WAKE, INT32_MAX);
}

static void write_error(const char *text) {
  long length = 0;
  while (text[length]) length++;
  KERNEL(SYS_write, STDERR_FILENO, (long)text, length);
}

_Noreturn void channel_exit_with(const char *message) {
  write_error("jitune: ");
  write_error(message);
  write_error("\n");
  for (;;) KERNEL(SYS_exit_group, EXIT_JITUNE_FAILED);
}

static void exit_if_failed(const channel *c) {
  if (c->state == COMPILER_FAILED) channel_exit_with(c->message);
  if (c->state != COMPILER_LEAVING && (c->alive & FUTEX_OWNER_DIED))
    channel_exit_with("the compiler process was killed");
}

/* Any free slot will do. A queue would deadlock if a signal handler interrupted a request. */
void channel_request(request_kind kind, uint32_t subject) {
  channel *c = the_channel();
  for (unsigned i = 0;; i = (i + 1) % CHANNEL_REQUESTS) {
    uint64_t empty = 0;
    if (atomic_compare_exchange_strong(&c->requests[i], &empty, (uint64_t)kind << 32 | subject))
      break;
    if (i + 1 < CHANNEL_REQUESTS) continue;
    exit_if_failed(c);
    KERNEL(SYS_sched_yield, 0);
  }
  futex_bump(&c->doorbell);
}

void channel_await(const _Atomic uint32_t *word, uint32_t value) {
  channel *c = the_channel();
  for (uint32_t seen = c->progress; *word == value; seen = c->progress) {
    exit_if_failed(c);
    futex_wait(&c->progress, seen, LIVENESS_CHECK_NS);
  }
}

void channel_claim(void) {
  static struct robust_list_head head;
  static struct robust_list entry;
  channel *c = the_channel();
  entry.next = &head.list;
  head.list.next = &entry;
  head.futex_offset = (long)((uintptr_t)&c->alive - (uintptr_t)&entry);
  c->alive = (uint32_t)KERNEL(SYS_gettid, 0);
  KERNEL(SYS_set_robust_list, (long)&head, sizeof head);
}

bool channel_next_request(request_kind *kind, uint32_t *subject) {
  channel *c = the_channel();
  for (unsigned i = 0; i < CHANNEL_REQUESTS; i++) {
    if (!c->requests[i]) continue;
    uint64_t request = atomic_exchange(&c->requests[i], 0);
    *kind = (request_kind)(request >> 32);
    *subject = (uint32_t)request;
    return true;
  }
  return false;
}

void channel_announce(void) { futex_bump(&the_channel()->progress); }

void channel_fail(const char *file, const char *subject, const char *cause) {
  channel *c = the_channel();
  const char *parts[] = {file, ": ", subject ? subject : "", subject ? ": " : "", cause};
  c->message[0] = 0;
  for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
    g_strlcat(c->message, parts[i], sizeof c->message);
  c->state = COMPILER_FAILED;
  channel_announce();
}
