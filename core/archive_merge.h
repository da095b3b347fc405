/* archive_merge.h: records from one archive into another. A record is known by all that it holds,
 * its shard, run and times among that, so merging twice, or by two roads, adds it once. */
#pragma once

#include "core/archive.h"

/* A record of `from`, with its names as indices into `to`. */
record archive_translate(archive *to, const archive *from, size_t index);

/* Adds, in order, the records that `to` lacks. */
void archive_merge(archive *to, const archive *from);
