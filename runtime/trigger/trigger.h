/* trigger.h: a trigger measures how much each function has run as baseline code, which decides when
 * it is optimised. Readings only grow. */
#pragma once

#include "core/error.h"

#include <stdint.h>

typedef struct {
  double amount; /* in the trigger's own unit, which is that of a threshold */
  double ms;
} reading;

/* What is known of a function's baseline code, all since the run began. */
typedef struct {
  reading counted, sampled;
  uint64_t cycles;
} evidence;

typedef struct {
  const char *name;
  double threshold;      /* by default; 0 to weigh the time saved against compile time instead */
  bool charges_cycles;   /* baseline code needs the probes of guest/cycles.h */
  bool samples_at_once;  /* it needs samples from the start, and more of them */
  void (*prepare)(void); /* before the guest starts; may be NULL */
  reading (*read)(const evidence *seen);
} trigger;

extern const trigger trigger_counts, trigger_cycles, trigger_samples;

const trigger *trigger_named(const char *name, GError **error);

typedef struct {
  const trigger *trigger;
  double threshold;    /* as the trigger's */
  double backup_count; /* calls and loop trips that also suffice; 0 for none */
} trigger_rule;

/* Whether a function has run enough between two moments to pass the threshold or the backup. */
bool trigger_fires(const trigger_rule *rule, const evidence *then, const evidence *now);
