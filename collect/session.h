/* session.h: a child process that experiments on one program for a while. It reports each round
 * through a pipe as it ends, so whatever happens to the child, earlier rounds are safe. */
#pragma once

#include "collect/laboratory.h"
#include "collect/search.h"

typedef struct {
  search_options search;
  laboratory_options laboratory;
  unsigned repeats, most_functions;
  bool self_check; /* one round of round_self_check instead of a search */
} session_options;

typedef struct {
  pid_t pid;
  int pipe;
} session;

/* It starts no round after `deadline_ms` of wall_ms(), but makes at least one. */
bool session_start(session *s, const job *j, const session_options *options, archive *history,
                   double deadline_ms, GError **error);

typedef enum { SESSION_ROUND, SESSION_ENDED, SESSION_EXHAUSTED, SESSION_FAILED } session_event;

/* Waits for the next event. A round's records are added to the archive; after any other event the
 * session is over. */
session_event session_read(session *s, const job *j, archive *to, GError **error);

void session_kill(session *s);
