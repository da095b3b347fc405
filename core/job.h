/* job.h: a program and one way to run it. Lists end in NULL, and a NULL list is empty. */
#pragma once

#include <glib.h>

typedef struct {
  char *name;      /* in tables, archives and models */
  char *directory; /* where it runs, and what its relative paths start from; NULL for here */
  char **files;    /* .c, .cpp, .ll, .bc, compile_commands.json, or "-" for IR on standard input */
  char **includes, **defines, **libraries, **library_paths; /* -I, -D, -l, -L */
  char **arguments;
  char *input; /* the file that repeated runs read as standard input; NULL for none */
} job;

void job_clear(job *j);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(job, job_clear)
