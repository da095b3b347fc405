/* tune_report.h: what `jitune tune` prints. Every ratio comes with its interval. */
#pragma once

#include "tune/tune.h"

void tune_report_print(const tune_options *options, const tune_report *report);
