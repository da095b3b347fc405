/* trace.h: what a run in baseline code did in each interval, and how large each hot function's
 * optimised code is. In a trace that decodes, every activity names one of its functions. */
#pragma once

#include "core/sealed.h"

#define TRACE_INTERVAL_MS 10.0

/* A function is hot once its calls and loop trips come to this many. */
#define TRACE_HOT_COUNT 10000.0

typedef struct {
  uint32_t function;
  uint32_t on_stack; /* it had a frame when the interval ended */
  double amount;     /* calls and loop trips; in a running program, ms */
} activity;

typedef struct {
  char *name;
  uint32_t code_bytes; /* 0 if it has no optimised code */
} traced_function;

typedef struct {
  GArray *functions;    /* of traced_function */
  GPtrArray *intervals; /* of GArray of activity */
} trace;

extern const sealed_format trace_format;

trace *trace_new(void);
void trace_free(trace *t);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(trace, trace_free)

void trace_add_function(trace *t, const char *name, uint32_t code_bytes);

/* Returns the new interval's activities, to be filled. */
GArray *trace_add_interval(trace *t);

static inline traced_function *trace_function(const trace *t, uint32_t function) {
  return &g_array_index(t->functions, traced_function, function);
}

/* A floating value of trace_format's type. */
GVariant *trace_encode(const trace *t);
trace *trace_load(const char *path, GError **error);

/* The same intervals for the functions of `like`, matched by name; NULL if none matches. */
trace *trace_translate(const trace *t, const trace *like);

/* Each function's amount over the whole trace. Free with g_free. */
double *trace_totals_new(const trace *t);

/* The size of all its optimised code. */
size_t trace_code_bytes(const trace *t);
