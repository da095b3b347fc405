/* corpus.h: an archive's records, pooled into one trial for each function and modifier. Its order
 * depends on names and modifiers alone, never on the order in which records were collected. */
#pragma once

#include "core/archive.h"
#include "train/model.h"

typedef struct {
  member result;      /* medians, with timings shared among modifiers that gave the same code */
  double ns_per_call; /* as measured, with no regard to the reference */
  bool randomised;    /* its bits were drawn at random */
} trial;

/* A function. It has at least one trial: -O2, which is the last and has both ratios 1. */
typedef struct {
  unsigned program; /* index into the corpus's programs */
  const char *name; /* borrowed from the archive */
  features features;
  double share;  /* of its program's run */
  double weight; /* in training */
  double o2_compile_ms;
  const trial *trials; /* by ascending modifier */
  unsigned trial_count;
} subject;

typedef struct {
  GPtrArray *programs; /* of char *, sorted */
  GArray *subjects;    /* by program */
  GArray *trials;
  GHashTable *failed; /* modifiers that ever failed; never -O2 */
  size_t record_count;
} corpus;

typedef struct {
  const char *const *excluded; /* program names, ending in NULL; may be NULL */
  unsigned searches;           /* bit i admits search kind i; 0 admits all */
} corpus_filter;

/* Reads "merged", or search names separated by commas. */
bool searches_parse(const char *text, unsigned *searches, GError **error);

/* Fails where no measured record passes the filter. */
corpus *corpus_new(const archive *a, const corpus_filter *filter, GError **error);
void corpus_free(corpus *c);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(corpus, corpus_free)

static inline const subject *corpus_subject(const corpus *c, size_t index) {
  return &g_array_index(c->subjects, subject, index);
}

static inline bool corpus_has_failed(const corpus *c, modifier m) {
  return g_hash_table_contains(c->failed, &m);
}

/* Free with g_strfreev. */
char **corpus_programs_new(const corpus *c);

/* The subjects of greatest weight, at most `limit`: what bounds the time that training takes. */
GPtrArray *corpus_heaviest_new(const corpus *c, unsigned limit);

/* NULL where the modifier was not measured on the function. */
const trial *subject_trial(const subject *s, modifier m);

/* How long the function would run in a run of typical length. */
double subject_hotness_ms(const subject *s);

/* A slowdown as learners take it: one wild timing must not decide a fit. */
double slowdown_tamed(double slowdown);

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
