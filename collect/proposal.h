/* proposal.h: what the kinds of search share while they pick one function's next modifiers. */
#pragma once

#include "collect/search.h"

typedef struct {
  modifier modifier;
  double cost_ms;
} attempt;

typedef struct {
  features features;
  uint32_t program, function;
  GArray *attempts; /* of attempt: by this kind of search, in order */
  attempt best;     /* by any kind */
} function_history;

struct search {
  search_options options;
  const archive *history;
  unsigned records_at_start, records_seen;
  GHashTable *functions; /* (program, function) -> function_history */
  GHashTable *uses;      /* modifier -> how many functions this kind of search gave it to */
  GArray *sequence;      /* of modifier, for the searches that give all functions the same ones */
};

typedef struct {
  search *search;
  const function_history *function;
  GRand *dice; /* seeded by the function and its progress */
  modifier *next;
  unsigned count, most;
} proposal;

/* Adds the modifier if there is room and it is new to the function; returns whether room is left.
 */
bool proposal_add(proposal *p, modifier m);

GArray *sequence_random_new(uint32_t seed);
GArray *sequence_progressive_new(uint32_t seed);

/* Each function walks the search's sequence. */
void propose_in_sequence(proposal *p);

void propose_by_feedback(proposal *p);
void propose_greedily(proposal *p);
void propose_from_similar(proposal *p);
