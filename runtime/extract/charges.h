/* charges.h: gives a baseline copy the probes of guest/cycles.h. */
#pragma once

#include "runtime/extract/copy.h"

/* After the copy has its doors and counters. */
void charges_add(copy *c);
