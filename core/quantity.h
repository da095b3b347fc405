/* quantity.h: amounts as people type them: 500, 1.5k, 64K, 8 MiB. A parsed amount is at least 1. */
#pragma once

#include "core/error.h"

typedef enum { QUANTITY_COUNT = 1000, QUANTITY_BYTES = 1024 } quantity_kind;

bool quantity_parse(const char *text, quantity_kind kind, double *amount, GError **error);
