/* server.h: the process that compiles for a guest. The guest's wait() does not see it and no signal
 * reaches it. It lives until the guest and all of the guest's forks have ended or called exec. */
#pragma once

#include "core/sealed.h"
#include "runtime/engine.h"

typedef struct {
  const char *stats, *record; /* paths, or NULL; the latter for what the tiering's finish gives */
  const sealed_format *record_format;
  bool prints; /* it needs standard error */
  bool reads_stacks;
} server_outputs;

/* Returns in the guest only. */
bool server_start(engine *e, tiering *t, const server_outputs *outputs, GError **error);

/* Has the outputs written and waits for the server to end, unless forks of the guest still need it.
 * Does nothing in those forks. Safe in a signal handler. */
void server_finish(void);
