/* harvest.h: from the champions of an ordered search to pins. Whatever has none gets -O3. */
#pragma once

#include "tune/ledger.h"
#include "tune/method.h"

/* Also notes the experiments and findings in the report. A contest named `as_others` pins its
 * champion for all functions; that may be NULL. */
void harvest(const ledger *l, const char *as_others, model *m, tune_report *report);
