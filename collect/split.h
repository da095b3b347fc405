/* split.h: who does what in a sweep of several shards, from the sweep alone, so that shards need
 * not talk. A program stays with all its inputs, since they share its searches. Programs are dealt
 * out in turn; shards that get the same one search with other seeds, or other parts of a list. */
#pragma once

#include "collect/sweep.h"

/* How many shards have something of their own to do: at most `wanted`, or one for each program if
 * that is 0. */
unsigned split_count(const suite *programs, const search_options *search, unsigned wanted);

/* Narrows a sweep to the share of one shard, counted from 0. `list` takes the place of the
 * search's, and must outlive it. */
void split_narrow(suite *programs, search_options *search, GArray *list, unsigned shard,
                  unsigned shards);
