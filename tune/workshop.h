/* workshop.h: the child's side of a jit_rig. It compiles a recipe once for each function of a
 * target, and links it anew for each measurement, so that no lucky address lasts. */
#pragma once

#include "tune/jit_rig.h"

typedef struct workshop workshop;

/* Fills in the targets, which it goes on using. It lasts as long as the process. */
workshop *workshop_open(const job *j, const jit_rig_options *options, rig *r, GError **error);

void workshop_compile(workshop *w);
bool workshop_measure(workshop *w, GError **error);
