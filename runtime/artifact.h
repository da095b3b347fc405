/* artifact.h: compiled code that is not linked yet. It holds no address, so it can be cached. */
#pragma once

#include "core/step.h"

#include <glib.h>

typedef struct {
  uint32_t function;
  uint32_t loop_count, counter_count; /* of its probes; 0 in optimised code */
} artifact_member;

/* Baseline code holds a batch of functions; optimised code, one function or one loop. */
typedef struct {
  GArray *members;
  GBytes *object;
  unsigned level;
  int loop;
  uint64_t plan_identity;
  bool has_modifier; /* false for a plan that is no modifier, such as O3 */
  modifier modifier;
  double slowdown, hotness_ms; /* as the plan was chosen for */
  double compile_ms;
  bool cached;
} artifact;

artifact *artifact_new(void);
artifact *artifact_ref(artifact *a);
void artifact_unref(void *a);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(artifact, artifact_unref)

static inline const artifact_member *artifact_member_at(const artifact *a, unsigned index) {
  return &g_array_index(a->members, artifact_member, index);
}
