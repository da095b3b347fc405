/* child.h: one timed run of a command, without a shell. It runs in a process group of its own,
 * which is killed at the time limit or when we are interrupted. Its output goes to a file and is
 * read only after the clock has stopped. */
#pragma once

#include "core/error.h"

typedef struct {
  char **argv;
  const char *directory; /* NULL for here */
  const char *input;     /* standard input, from `directory`; NULL for none */
  const char *cache;     /* its XDG_CACHE_HOME; NULL for ours */
  double limit_seconds;
} child_command;

typedef struct {
  int status; /* as a shell reports it */
  bool signalled, timed_out;
  double wall_ms;
  double memory_mb;     /* the peak of its largest process */
  char sha256[65];      /* of its standard output, in hexadecimal */
  char complaint[2000]; /* the end of its standard error */
} child_result;

/* Fails where the command cannot be started, and on SIGINT or SIGTERM. */
bool child_run(const child_command *command, child_result *result, GError **error);

/* Whether child_run failed because of a signal to us. */
bool child_was_interrupted(const GError *error);
