/* stats.h: a run's --stats file. Its four times add up to the CPU time of all the run's processes.
 */
#pragma once

#include "runtime/engine.h"

/* In the compiler's process, after its workers have stopped. */
bool stats_write(const engine *e, double load_ms, double guest_ms, const char *path,
                 GError **error);
