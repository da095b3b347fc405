/* suite.h: the programs and inputs that a sweep or an evaluation runs, in a fixed order. No two
 * cases share a label. The inputs of one program share its job's name, so that leaving a program
 * out of a model leaves out all of them. docs/evaluation.md describes the files. */
#pragma once

#include "core/error.h"
#include "core/job.h"

typedef struct {
  job job;
  char *label;  /* "NAME", or "NAME:INPUT" */
  char *sha256; /* of the right standard output, in lower-case hexadecimal; NULL where unknown */
  char *native; /* the absolute path of the program built ahead of time; NULL where there is none */
} suite_case;

typedef struct {
  GArray *cases; /* of suite_case */
} suite;

suite *suite_new(void);
void suite_free(suite *s);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(suite, suite_free)

static inline unsigned suite_count(const suite *s) { return s->cases->len; }

static inline const suite_case *suite_case_at(const suite *s, unsigned index) {
  return &g_array_index(s->cases, suite_case, index);
}

static inline const job *suite_job(const suite *s, unsigned index) {
  return &suite_case_at(s, index)->job;
}

/* Empties the job, even on failure. Checks that its files exist. */
bool suite_take_job(suite *s, job *j, GError **error);

/* Adds a suite file's cases. Their jobs run in the file's folder unless it says otherwise. */
bool suite_add_file(suite *s, const char *path, GError **error);

/* Adds each prepared workload of the folder, by name. `size` is small, medium or large. */
bool suite_add_workloads(suite *s, const char *folder, const char *size, GError **error);

/* Keeps the cases whose name or label is in the list. Fails on one that matches nothing. */
bool suite_keep(suite *s, const char *const *names, GError **error);
