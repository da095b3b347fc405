/* Samples of where the guest's threads are, by the kernel's task clock. */
#include "runtime/trigger/trigger.h"

static reading read_samples(const evidence *seen) { return seen->sampled; }

const trigger trigger_samples = {.name = "samples", .samples_at_once = true, .read = read_samples};
