#include "train/client.h"

#include "core/level.h"
#include "train/protocol.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

enum { PATIENCE_MS = 500, LOCK_RETRY_US = 50, US_A_MS = 1000, PIPE_CAPACITY = 65536 };

/* Going to sleep and being woken takes longer than a quick server does. */
enum { SPIN_US = 50 };

typedef struct {
  pid_t owner; /* locks belong to open files, so each process opens its own */
  int descriptor[PIPE_COUNT];
} connection;

typedef struct {
  policy base;
  policy *fallback;
  char *folder;
  atomic_bool *given_up; /* shared by all processes */
  connection connections[LEVEL_COUNT];
} client;

static bool connect_level(client *c, unsigned level, GError **error) {
  connection *link = &c->connections[level];
  pid_t self = getpid();
  if (link->owner == self) return true;
  g_autofree char *requests = protocol_path_new(c->folder, level, PIPE_REQUESTS);
  g_autofree char *responses = protocol_path_new(c->folder, level, PIPE_RESPONSES);
  /* Opening for writing alone tells whether a server is there. Holding both ends after that means
   * that its death cannot raise SIGPIPE. */
  int probe = protocol_open(requests, O_WRONLY, error);
  if (probe < 0) return false;
  int out = protocol_open(requests, O_RDWR, error);
  close(probe);
  if (out < 0) return false;
  int in = protocol_open(responses, O_RDWR, error);
  if (in < 0) {
    close(out);
    return false;
  }
  *link = (connection){self, {[PIPE_REQUESTS] = out, [PIPE_RESPONSES] = in}};
  return true;
}

static bool lock_until(int descriptor, int64_t deadline_us, GError **error) {
  while (flock(descriptor, LOCK_EX | LOCK_NB) != 0) {
    if (g_get_monotonic_time() >= deadline_us) return fail(error, "busy for %d ms", PATIENCE_MS);
    g_usleep(LOCK_RETRY_US);
  }
  return true;
}

/* A client that was killed, or gave up, may have left its reply behind. */
static void discard_stale_replies(int descriptor) {
  char bytes[PIPE_BUF];
  for (size_t total = 0; total < PIPE_CAPACITY; total += sizeof bytes)
    if (read(descriptor, bytes, sizeof bytes) != sizeof bytes) return;
}

static bool exchange(const connection *link, const features *vector, modifier *result,
                     GError **error) {
  int in = link->descriptor[PIPE_RESPONSES];
  discard_stale_replies(in);
  request r = protocol_encode_request(vector);
  if (write(link->descriptor[PIPE_REQUESTS], &r, sizeof r) != sizeof r)
    return fail(error, "cannot send a request: %s", g_strerror(errno));

  int64_t sent_us = g_get_monotonic_time();
  char reply[sizeof *result + 1]; /* the spare byte shows a reply that is too long */
  size_t size = 0;
  while (size < sizeof *result) {
    int64_t waited_us = g_get_monotonic_time() - sent_us;
    int left_ms = (int)MAX(PATIENCE_MS - waited_us / US_A_MS, 0);
    if (waited_us < SPIN_US)
      sched_yield();
    else if (poll(&(struct pollfd){.fd = in, .events = POLLIN}, 1, left_ms) == 0)
      break;
    ssize_t count = read(in, reply + size, sizeof reply - size);
    if (count > 0) size += (size_t)count;
  }
  if (!size) return fail(error, "no reply within %d ms", PATIENCE_MS);
  return protocol_decode_reply(reply, size, result, error);
}

static bool ask(client *c, const policy_query *query, modifier *result, GError **error) {
  if (!connect_level(c, query->level, error)) return false;
  const connection *link = &c->connections[query->level];
  int lock = link->descriptor[PIPE_REQUESTS];
  if (!lock_until(lock, g_get_monotonic_time() + (int64_t)PATIENCE_MS * US_A_MS, error))
    return false;
  bool answered = exchange(link, query->features, result, error);
  flock(lock, LOCK_UN);
  return answered;
}

static policy_choice choose_remotely(policy *self, const policy_query *query) {
  client *c = (client *)self;
  policy_choice own = c->fallback->choose(c->fallback, query);
  if (atomic_load(c->given_up)) return own;
  g_autoptr(GError) error = NULL;
  modifier m = 0;
  if (ask(c, query, &m, &error)) {
    /* A reply carries no prediction. */
    plan p = plan_from_modifier(m);
    bool same = plan_identity(&p) == plan_identity(&own.plan);
    return same ? own : policy_estimate(&p, query->features);
  }
  if (!atomic_exchange(c->given_up, true))
    dprintf(STDERR_FILENO, "jitune: warning: model server %s: %s; going on without it\n", c->folder,
            error->message);
  return own;
}

static void free_client(policy *self) {
  client *c = (client *)self;
  for (const connection *link = c->connections; link < c->connections + LEVEL_COUNT; link++)
    for (pipe_role role = 0; role < PIPE_COUNT && link->owner == getpid(); role++)
      close(link->descriptor[role]);
  munmap(c->given_up, sizeof *c->given_up);
  policy_free(c->fallback);
  g_free(c->folder);
  g_free(c);
}

policy *client_take_fallback(const char *folder, policy *fallback, GError **error) {
  atomic_bool *given_up =
      mmap(NULL, sizeof *given_up, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (given_up == MAP_FAILED) {
    error_set(error, "model server %s: %s", folder, g_strerror(errno));
    policy_free(fallback);
    return NULL;
  }
  client *c = g_new(client, 1);
  *c = (client){.base = {choose_remotely, free_client, 0},
                .fallback = fallback,
                .folder = g_canonicalize_filename(folder, NULL),
                .given_up = given_up};
  return &c->base;
}
