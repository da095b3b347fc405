/* artifact.h: compiled code that is not linked yet. It holds no address, so it can be cached. */
#pragma once

#include "core/step.h"

#include <glib.h>

typedef struct {
  uint32_t function;
  uint32_t loop_count, counter_count; /* of a baseline's probes */
  GBytes *object;
  unsigned level;
  int loop;
  bool has_modifier; /* false for a plan that is no modifier, such as O3 */
  modifier modifier;
  double slowdown;   /* as predicted */
  double hotness_ms; /* that its plan was chosen for */
  double compile_ms;
  bool cached, new_phase;
} artifact;

artifact *artifact_new(void);
artifact *artifact_ref(artifact *a);
void artifact_unref(void *a);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(artifact, artifact_unref)

/* The bytes that it takes once linked, with its constants and unwind tables. */
size_t artifact_size(const artifact *a);
