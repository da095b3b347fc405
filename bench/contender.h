/* contender.h: one way to run a program: jitune with some plan or model, or a peer. A run is a
 * list of commands, timed together; the last one is the program, the others prepare it. */
#pragma once

#include "adapt/eviction.h"
#include "core/suite.h"

// clang-format off
#define PEERS(X) \
  X(NATIVE,   "native") \
  X(O2_LLI,   "O2+lli") \
  X(LLI,      "lli") \
  X(LLI_LAZY, "lli-lazy") \
  X(CLANG_O0, "clang-O0") \
  X(CLANG_O2, "clang-O2") \
  X(TCC,      "tcc")
// clang-format on

#define PEER_AS_ID(id, name) RUNNER_##id,
typedef enum {
  PEERS(PEER_AS_ID)       /* by name */
  RUNNER_JITUNE,          /* as a user first runs it: with an empty cache */
  RUNNER_JITUNE_CACHED,   /* with the cache that earlier runs left */
  RUNNER_JITUNE_PROFILED, /* each hot function compiled once, before it runs; no cache */
  RUNNER_JITUNE_WATCHED,  /* a first run, with statistics */
  RUNNER_JITUNE_SEEDED,   /* likewise, but with the cache that one run on another input left */
  RUNNER_REPLAYED,        /* no run: a recorded trace against a code limit */
} runner;

static inline bool runner_is_peer(runner r) { return r < RUNNER_JITUNE; }

static inline bool runner_has_stats(runner r) {
  return r >= RUNNER_JITUNE_PROFILED && r < RUNNER_REPLAYED;
}

typedef struct {
  char *name;
  runner runner;
  char *plan, *model; /* as `jitune run` takes them, but the path absolute; NULL for its default */
  GHashTable *models; /* borrowed, or NULL: a model for each program's name, instead */
  char **options;     /* more for `jitune run`, or NULL */
  bool own_input;     /* its profile or trace is of the timed input, even if there is another */
  bool compiles_free; /* its wall time is taken to be its run time */
  double code_share;  /* the limit, of what the reference needs; 0 for none */
  eviction_kind eviction;
} contender;

/* An array of contender that owns their members. */
GArray *contenders_new(void);

/* The new contender stays valid until the next is added. `plan` and `model` may be NULL. */
contender *contenders_add(GArray *contenders, const char *name, runner r, const char *plan,
                          const char *model);
bool contenders_add_peer(GArray *contenders, const char *name, GError **error);

/* Moves a contender to the front, where the reference stands. */
bool contenders_set_reference(GArray *contenders, const char *name, GError **error);

/* Whether it can take this kind of input: tcc takes only C, for one. */
bool contender_accepts(const contender *who, const suite_case *c);

/* Where a run finds and leaves things. */
typedef struct {
  const char *jitune;
  const char *profile, *trace, *native; /* made once for each case */
  const char *stats, *folder;           /* of this run alone */
  size_t needed_code_bytes;
} run_paths;

/* These give an array of NULL-terminated argv. */
GPtrArray *contender_commands_new(const contender *who, const job *j, const run_paths *paths);
GPtrArray *recording_commands_new(const job *j, const char *jitune, const char *option,
                                  const char *path);
GPtrArray *native_build_commands_new(const job *j, const run_paths *paths);

/* Turns the job's files into one file of unoptimised IR, whose path goes to `bitcode`. */
GPtrArray *bitcode_commands_new(const job *j, const char *folder, char **bitcode);
