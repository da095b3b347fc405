/* heat.h: how much of the guest's time each function takes. Baseline code is judged by a
 * trigger and optimised code by samples. A rate is a share of wall time that favours the recent
 * past. */
#pragma once

#include "adapt/phase_watch.h"
#include "runtime/engine.h"
#include "runtime/trigger/trigger.h"

/* How many times slower than -O2 code the baseline typically runs. */
#define BASELINE_SLOWDOWN 3.0

typedef struct {
  double rate, fresh_ms; /* the latter since the last update */
} warmth;

typedef struct {
  uint32_t function;
  warmth baseline;
  warmth *optimised; /* of the whole function, then of each loop */
  unsigned loop_count;
  double hotness_ms;           /* spent so far, as -O2 code would have */
  uint64_t ticks;              /* the sum of its call and loop counters at the last update */
  double counted_ms;           /* all that its counters add up to */
  bool running;                /* baseline code of it ran before the last update */
  evidence seen, seen_at_move; /* at the last update; when it last left the baseline */
  double read_ms;              /* what the trigger made of that at the last update */
  bool from_cache;             /* and no burst has checked its profile yet */
  phase_watch *watch;
  double phase_since_ms; /* for phases.h */
  uint32_t sampled_callees[SAMPLED_CALLEES];
  double *loop_ms_seen; /* for on_stack.h */
  features *features;   /* for whoever needs them */
} heat;

typedef struct {
  engine *engine;
  trigger_rule rule;
  GPtrArray
      *suspects;      /* of heat: those whose behaviour may have changed; NULL if none are sought */
  GPtrArray *all;     /* of heat, for each function that has code */
  heat **by_function; /* NULL until then */
  unsigned log_seen;
  unsigned speculated; /* how many of them promotions.h has considered before their first call */
  double updated_ms;
  struct sampler *sampler;
  bool sampler_tried;
} heat_map;

heat_map *heat_map_new(engine *e, const trigger_rule *rule, bool seeks_suspects);
void heat_map_update(heat_map *map);

/* The function or loop has left the baseline, and takes the baseline's rate with it. */
void heat_move(heat_map *map, heat *h, int loop);

/* The function's counters were replaced, which says nothing about its heat. */
void heat_recount(heat_map *map, heat *h);

/* The baseline time that these counts of a block stand for. */
double heat_block_ms(const shape *s, const double *counts, unsigned block);

/* A small function is best inlined, so its time counts for its callers too. */
bool heat_is_small(const shape *s);

/* The baseline time that a function's counters stand for, with its small callees. */
double heat_counted_ms(program *p, uint32_t function);
