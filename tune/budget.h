/* budget.h: the time left for a phase of tuning. While a watch is on, SIGINT and SIGTERM end
 * every budget, until the interruption has been taken. */
#pragma once

#include "core/progress.h"

#include <stdbool.h>

typedef struct {
  double start_ms, end_ms; /* of the whole command, and of this phase */
  progress *shown;         /* may be NULL */
} budget;

void budget_watch_signals(void);

/* For code that receives the signal by its own means. */
void budget_interrupt(void);
bool budget_is_interrupted(void);

/* Gives `error` the cause, unless that is an interruption, which goes to the budgets. Is false. */
bool stopped_by(GError *cause, GError **error);

/* Whether there was one; later phases may run again. */
bool budget_take_interruption(void);

double budget_left_ms(const budget *b);
static inline bool budget_is_spent(const budget *b) { return budget_left_ms(b) <= 0; }

/* The next so many ms, or all that is left if that is less. */
budget budget_part(const budget *b, double ms);

void budget_show(const budget *b, const char *note);
