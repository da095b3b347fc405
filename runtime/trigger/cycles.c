/* Each function's own cycles, after Tam and Wu. */
#include "runtime/guest/cycles.h"

#include "runtime/clock.h"
#include "runtime/trigger/trigger.h"

static double cycles_a_ms; /* of the time-stamp counter, which is near enough to the core's */

static void prepare(void) {
  static const double CALIBRATION_MS = 0.05;
  double start_ms = wall_ms(), elapsed_ms = 0;
  uint64_t start = __builtin_ia32_rdtsc();
  cycles_start();
  while ((elapsed_ms = wall_ms() - start_ms) < CALIBRATION_MS) continue;
  cycles_a_ms = (double)(__builtin_ia32_rdtsc() - start) / elapsed_ms;
}

static reading read_cycles(const evidence *seen) {
  return (reading){(double)seen->cycles, (double)seen->cycles / cycles_a_ms};
}

const trigger trigger_cycles = {.name = "cycles",
                                .threshold = 1e5,
                                .charges_cycles = true,
                                .prepare = prepare,
                                .read = read_cycles};
