# shellcheck shell=bash disable=SC2034 # the tests use the arrays
# For the tests of sharded sweeps; sourced after e2e.sh. They run in a folder whose name is hard on
# shells, on Slurm's file patterns and on GNU parallel's replacement strings.
mkdir "it's 100%a {} \$(x) é"
cd "it's 100%a {} \$(x) é" || exit
cp "$ROOT/tests/programs/phases.c" .
program=(--repeats 1 phases.c -- 20000)

# While the file "hold" exists, this program stalls once shard 1 has done a round. So that shard is
# caught midway, however fast the machine is.
cat >hold.c <<'C'
#include <unistd.h>
__attribute__((constructor)) static void hold(void) {
  while (access("hold", F_OK) == 0 && access("list.archive.shards/1.state", F_OK) == 0) usleep(1000);
}
C
touch hold
list_sweep=(--shards 3 --budget 5m -o list.archive --repeats 1 phases.c hold.c
  --modifiers "$(printf '0x3ffffffffffff%02x\n' {1..90} | paste -sd,)" -- 20000)

# rows ARCHIVE: its records as lines of CSV, sorted.
rows() { jitune dump --format csv "$1" | tail -n +2 | sort; }

# shards_in ARCHIVE: the numbers of the shards that have records there.
shards_in() { rows "$1" | cut -d, -f9 | sort -un | xargs; }

# await COMMAND...: until it succeeds.
await() { until "$@" 2>/dev/null; do sleep 0.05; done; }

has_records() { [[ -n $(rows "$1") ]]; }

# expect_each_once ARCHIVE COUNT: two functions have each tried that many modifiers, none twice.
expect_each_once() {
  expect_equal "$(rows "$1" | cut -d, -f2,3 | grep -E '^"(often|once)"' | sort | uniq -c |
    awk '{ print $1 }' | sort | uniq -c | xargs)" "$((2 * $2)) 1"
}

# expect_kept PART WHOLE: every record of one archive is in the other, once.
expect_kept() { expect_equal "$(rows "$2" | grep -Fxf <(rows "$1"))" "$(rows "$1")"; }
