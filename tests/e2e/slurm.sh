#!/usr/bin/env bash
# Sweeps as job arrays on a real one-node Slurm: nothing is lost or counted twice.
[[ ${1-} == --on-cluster ]] || exec "$(dirname "$0")/../support/with-slurm" bash "$0" --on-cluster
# shellcheck source=tests/support/e2e.sh
source "$(dirname "$0")/../support/e2e.sh"
# shellcheck source=tests/support/shards.sh
source "$ROOT/tests/support/shards.sh"

queue() { squeue --noheader --array --format="$1" | sort -u | xargs; }

# A shard is killed midway, and resumed.
"$JITUNE" collect --executor slurm --sbatch="--comment='a b' --time=9" "${list_sweep[@]}" 2>errors &
await has_records list.archive.shards/1.archive
cp list.archive.shards/1.archive seen.archive
expect_equal "$(queue '%k %l')" "a b 9:00"
scancel --signal=KILL --full "$(squeue --noheader --array --format=%i | grep '_1$')"
rm hold
wait $!
expect_contains "$(<errors)" "shard 1 ended early, and is resumed"
expect_equal "$(shards_in list.archive)" "1 2 3"
expect_each_once list.archive 90
expect_kept seen.archive list.archive

# The array outlives a sweep that is killed, and the same command takes it over. Ctrl-C then
# cancels it, the shard that still waits included, and keeps what was done.
long=(collect --executor slurm --shards 3 --budget 5m -o long.archive "${program[@]}")
"$JITUNE" "${long[@]}" &
await has_records long.archive.shards/2.archive
kill -KILL $!
wait $! || true
array=$(queue %F)
expect_refusal "is still running" collect -o long.archive "${program[@]}"
"$JITUNE" "${long[@]}" >summary 2>errors &
await grep -q shards errors
expect_equal "$(queue %F)" "$array"
cp long.archive.shards/2.archive seen.archive
kill -INT $!
wait $!
expect_equal "$(queue %i)" ""
expect_contains "$(<summary)" "interrupted after"
expect_kept seen.archive long.archive
expect_equal "$(rows long.archive)" \
  "$(for shard in 1 2; do rows long.archive.shards/$shard.archive; done | sort)"

expect_refusal "invalid partition" collect --executor slurm --sbatch='-p none' -o x.archive phases.c
PATH=/nowhere expect_refusal "is not in PATH" collect --executor slurm -o x.archive phases.c
