/* Calls and loop trips. Their time is estimated from the size of the blocks that ran. */
#include "runtime/trigger/trigger.h"

static reading read_counts(const evidence *seen) { return seen->counted; }

const trigger trigger_counts = {.name = "counts", .read = read_counts};
