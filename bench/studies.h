/* studies.h: the contenders that compare the runtime's policies. The first is the reference. */
#pragma once

#include "bench/contender.h"

/* `jitune run` with these options, split as a shell would. */
bool study_add_variant(GArray *contenders, const char *options, GError **error);

/* The default, and each trigger with a range of thresholds. */
void study_add_triggers(GArray *contenders);

/* The ways to know what is hot: steady, offline-same, offline-diff, reactive and seeded. */
void study_add_strategies(GArray *contenders);

/* No limit, then each eviction policy at each share of the code that a run needs. */
#define STUDY_SHARES {0.9, 0.75, 0.5, 0.4, 0.25}
enum { STUDY_SHARE_COUNT = 5 };
void study_add_limits(GArray *contenders);
void study_add_replays(GArray *contenders);
