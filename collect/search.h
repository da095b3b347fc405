/* search.h: which modifiers a function tries next. A search keeps no state but the records so far,
 * so with the same seed an interrupted sweep goes on where its archive ends. */
#pragma once

#include "core/archive.h"

typedef struct {
  search_kind kind;
  uint32_t seed;
  const GArray *list; /* of modifier, for SEARCH_LIST */
  double horizon_ms;  /* the length of the run whose cost is to be least */
} search_options;

typedef struct search search;

/* Borrows the archive, and takes note of what is added to it later. */
search *search_new(const search_options *options, const archive *history);
void search_free(search *s);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(search, search_free)

typedef struct {
  uint32_t program, function; /* indices into the archive's strings */
  const features *features;
} search_subject;

/* Writes up to `most` modifiers that the function has not tried; returns how many. */
unsigned search_propose(search *s, const search_subject *subject, modifier *next, unsigned most);

/* Compile time plus the function's part of a run of that length, in ms; infinite unless measured.
 */
double search_cost_ms(const record *r, double horizon_ms);
