/* ledger.h: the contests of one search, and the file that lets it go on later. The file is replaced
 * in one step, and belongs to one subject: a command, or a suite's programs. */
#pragma once

#include "tune/contest.h"

typedef struct {
  char *path, *subject;
  GPtrArray *contests;
  uint32_t rounds;
  double saved_ms;
} ledger;

/* Reads the file if it exists, and refuses one about another subject. */
ledger *ledger_open(const char *path, const char *subject, GError **error);
void ledger_free(ledger *l);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ledger, ledger_free)

bool ledger_save(ledger *l, GError **error);

/* Makes the contest if there is none. */
contest *ledger_contest(ledger *l, const char *name);

/* The champions' cost over -O3's, each counting by its share. */
double ledger_best_ratio(const ledger *l);
