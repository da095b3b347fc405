/* foreman.h: sees a folder's shards through. One that ends unfinished is started again, until it
 * has added nothing several times in a row. An interruption cancels them all, and waits for that.
 */
#pragma once

#include "collect/executor.h"

typedef struct {
  unsigned finished;
  bool interrupted;
  char *last_failure; /* of a shard that was given up; free with g_free */
} foreman_result;

/* `shown` gets the part of `budget_ms` that is done, and the shards' warnings. */
bool foreman_run(executor *e, const shard_folder *f, double shard_budget_ms, double budget_ms,
                 progress *shown, foreman_result *result, GError **error);
