#include "train/server.h"

#include "core/level.h"
#include "train/protocol.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
  char *path; /* NULL until the pipe is open */
  int descriptor;
} named_pipe;

struct server {
  int folder; /* locked */
  named_pipe pipes[LEVEL_COUNT][PIPE_COUNT];
};

/* The server holds both ends of each pipe, so clients come and go without an end of file. Only
 * their owner may use the pipes: a reply decides how another process compiles. */
static bool open_pipe(named_pipe *p, const char *folder, unsigned level, pipe_role role,
                      GError **error) {
  g_autofree char *path = protocol_path_new(folder, level, role);
  if (mkfifo(path, 0600) != 0 && errno != EEXIST)
    return fail(error, "%s: %s", path, g_strerror(errno));
  p->descriptor = protocol_open(path, O_RDWR, error);
  if (p->descriptor < 0) return false;
  p->path = g_steal_pointer(&path);
  return true;
}

static bool server_open(server *s, const char *folder, GError **error) {
  s->folder = g_mkdir_with_parents(folder, 0700) == 0
                  ? open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC)
                  : -1;
  if (s->folder < 0 || flock(s->folder, LOCK_EX | LOCK_NB) != 0)
    return fail(error, "%s: %s", folder,
                errno == EWOULDBLOCK ? "another jitune serves this folder" : g_strerror(errno));
  for (unsigned level = LEVEL_WARM; level < LEVEL_COUNT; level++)
    for (pipe_role role = 0; role < PIPE_COUNT; role++)
      if (!open_pipe(&s->pipes[level][role], folder, level, role, error)) return false;
  return true;
}

server *server_new(const char *folder, GError **error) {
  g_autoptr(server) s = g_new0(server, 1);
  return server_open(s, folder, error) ? g_steal_pointer(&s) : NULL;
}

void server_free(server *s) {
  if (!s) return;
  for (unsigned level = LEVEL_WARM; level < LEVEL_COUNT; level++)
    for (named_pipe *p = s->pipes[level]; p < s->pipes[level] + PIPE_COUNT && p->path; p++) {
      unlink(p->path);
      close(p->descriptor);
      g_free(p->path);
    }
  if (s->folder >= 0) close(s->folder);
  g_free(s);
}

/* A request arrives in one piece. Dropping a shorter one keeps later requests aligned. */
static bool answer(const server *s, policy *p, unsigned level, GError **error) {
  const named_pipe *pipes = s->pipes[level];
  request r;
  if (read(pipes[PIPE_REQUESTS].descriptor, &r, sizeof r) != sizeof r) return true;
  features vector = protocol_decode_request(&r);
  policy_query query = {&vector, level, level_typical_hotness_ms(level), NULL};
  uint64_t reply = GUINT64_TO_LE(p->choose(p, &query).plan.modifier);
  /* A full pipe means that nobody reads the replies. */
  return write(pipes[PIPE_RESPONSES].descriptor, &reply, sizeof reply) >= 0 || errno == EAGAIN ||
         fail(error, "%s: %s", pipes[PIPE_RESPONSES].path, g_strerror(errno));
}

bool server_run(server *s, policy *p, int stop, GError **error) {
  struct pollfd watched[LEVEL_COUNT] = {[LEVEL_BASELINE] = {.fd = stop, .events = POLLIN}};
  for (unsigned level = LEVEL_WARM; level < LEVEL_COUNT; level++)
    watched[level] =
        (struct pollfd){.fd = s->pipes[level][PIPE_REQUESTS].descriptor, .events = POLLIN};
  while (!watched[LEVEL_BASELINE].revents) {
    if (poll(watched, LEVEL_COUNT, -1) < 0 && errno != EINTR)
      return fail(error, "cannot wait for requests: %s", g_strerror(errno));
    for (unsigned level = LEVEL_WARM; level < LEVEL_COUNT; level++)
      if (watched[level].revents && !answer(s, p, level, error)) return false;
  }
  return true;
}
