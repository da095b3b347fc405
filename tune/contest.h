/* contest.h: all that a search knows about one target: the recipes tried, and their measurements.
 * Scores are logarithms of cost over -O3's. The best of many is partly lucky, so a recipe wins only
 * after it has been measured again and again. */
#pragma once

#include "tune/rig.h"

enum { KEPT_SAMPLES = 16 };

typedef struct {
  recipe recipe;
  recipe shrunk; /* gives the same result with fewer steps */
  double score, compile_ratio;
  unsigned runs; /* over all sittings */
  bool failed;
  bool retired;  /* it only tells which edits work */
  bool on_trial; /* its next measurement replaces all earlier ones */
  uint64_t code; /* in this sitting; 0 if not compiled */
  unsigned sample_count;
  double samples[KEPT_SAMPLES];
} entrant;

typedef struct {
  char *name;
  double share;
  GArray *entrants;
  double deviation_sum, deviation_count; /* of measurements from their entrants' scores */
  double credit_ms;                      /* compile time that it may spend */
} contest;

contest *contest_new(const char *name);
void contest_free(contest *c);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(contest, contest_free)

static inline entrant *contest_at(const contest *c, unsigned index) {
  return &g_array_index(c->entrants, entrant, index);
}

/* Pointers to entrants last until the next is added. */
entrant *contest_add(contest *c, const recipe *r);
entrant *contest_find(const contest *c, const recipe *r);
void contest_record(contest *c, entrant *e, double ratio);

/* A sitting is the life of one rig. Its code differs from the last one's, so only the best few
 * entrants go on, and their past counts for less. */
void contest_begin_sitting(contest *c);

/* Only the best two entrants go on, and only measurements from now on count, which had no part in
 * choosing them. */
void contest_begin_final(contest *c);

/* Whether measurements have always repeated exactly. */
bool contest_is_exact(const contest *c);

/* The score with that many standard errors added, and a little for each edit. */
double contest_bound(const contest *c, const entrant *e, double errors);

/* The entrant to build on; NULL if none seems to beat -O3. */
entrant *contest_leader(const contest *c);

/* The entrant to adopt; NULL if none is known to beat -O3. */
entrant *contest_champion(const contest *c);
