/* shard.h: one shard at work. It needs nothing but its folder and the programs, times its own -O2
 * references, and when started again goes on with what is left of its budget. */
#pragma once

#include "collect/shard_folder.h"

/* Does nothing for a finished shard. Fails if it is interrupted, since the shard is not done. */
bool shard_run(const shard_folder *f, unsigned shard, GError **error);

/* The command line that calls shard_run, quoted for a POSIX shell, up to where the shard's number
 * goes. Free with g_free. */
char *shard_command_new(const shard_folder *f, GError **error);
