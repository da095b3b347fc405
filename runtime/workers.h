/* workers.h: optimising compilations run in forked processes. Whatever LLVM does there, be it a
 * fatal error, a crash or a very long compilation, only that one order fails. */
#pragma once

#include "runtime/artifact.h"
#include "runtime/order.h"

enum { COMPILE_TIME_CAP_MS = 10000 };
/* A worker that dies rings no bell. */
#define WORKER_CHECK_MS 20.0

typedef struct workers workers;

/* Forks nothing until an order comes. */
workers *workers_new(program *p, compiler *c, policy *chooser, unsigned count);

/* Orders start in the sequence given, as workers become free. */
void workers_submit(workers *w, const order *o);
bool workers_have_room(const workers *w);
bool workers_idle(const workers *w);

typedef struct {
  order order;
  order_report report;
  artifact *code; /* NULL if it failed */
  char *failure;
} order_result;

/* Takes one finished order, if there is any. Each rings the channel's doorbell. */
bool workers_collect(workers *w, order_result *result);

/* Likewise, but waits for one. */
void workers_await(workers *w, order_result *result);

void order_result_clear(order_result *result);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(order_result, order_result_clear)

/* Kills the workers and waits for them, which makes their CPU time count as our children's. Their
 * orders start again if workers_collect is called later. */
void workers_stop(workers *w);
