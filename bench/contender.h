/* contender.h: one way to run a program: jitune with some plan or model, or a peer. A run is a
 * list of commands, timed together; the last one is the program, the others prepare it. */
#pragma once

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
} runner;

static inline bool runner_is_peer(runner r) { return r < RUNNER_JITUNE; }

typedef struct {
  char *name;
  runner runner;
  char *plan, *model; /* as `jitune run` takes them, but the path absolute; NULL for its default */
  GHashTable *models; /* borrowed, or NULL: a model for each program's name, instead */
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
  const char *profile, *native; /* made once for each case */
  const char *stats, *folder;   /* of this run alone */
} run_paths;

/* These give an array of NULL-terminated argv. */
GPtrArray *contender_commands_new(const contender *who, const job *j, const run_paths *paths);
GPtrArray *profiling_commands_new(const job *j, const run_paths *paths);
GPtrArray *native_build_commands_new(const job *j, const run_paths *paths);

/* Turns the job's files into one file of unoptimised IR, whose path goes to `bitcode`. */
GPtrArray *bitcode_commands_new(const job *j, const char *folder, char **bitcode);
