/* source_cache.h: the bitcode of a source file, kept for as long as clang would give the same:
 * same command, same contents in every file read, and no new header that would be found first. */
#pragma once

#include "runtime/load/frontend.h"

GBytes *source_cache_load(const char *folder, const input *source, char **command);

/* `rule` is the make rule in which clang lists the files that it read, from `started_us` on. */
void source_cache_store(const char *folder, const input *source, char **command, const char *rule,
                        gint64 started_us);
