#!/usr/bin/env bash
# Sharded sweeps on this machine, run by jitune and by GNU parallel, and merging.
# shellcheck source=tests/support/e2e.sh
source "$(dirname "$0")/../support/e2e.sh"
# shellcheck source=tests/support/shards.sh
source "$ROOT/tests/support/shards.sh"
in_parallel() { PARALLEL_HOME=$SCRATCH parallel --will-cite -j2; }

# Shards of one program try different modifiers, and a second sweep goes on from the first.
for sweep in 1 2; do
  jitune collect --shards 3 -j3 --budget 1ms --search random -o local.archive "${program[@]}"
  expect_equal "$(rows local.archive | grep -F '"often"' | cut -d, -f3 | sort -u | wc -l)" \
    $((21 * sweep - 2))
done
expect_equal "$(shards_in local.archive)" "1 2 3"
[[ ! -e local.archive.shards ]] || fail "a finished sweep left its folder"

# Ctrl-C keeps what was done, and so does a different sweep after a kill.
for signal in INT KILL; do
  "$JITUNE" collect --shards 2 -j2 --budget 5m -o $signal.archive "${program[@]}" &
  await has_records $signal.archive.shards/2.archive
  cp $signal.archive.shards/2.archive seen.archive
  kill -$signal $!
  wait $! || [[ $signal == KILL ]]
  for shard in 1 2; do flock $signal.archive.shards/$shard.archive true; done
  [[ $signal == INT ]] || jitune collect --budget 1ms -o $signal.archive "${program[@]}"
  expect_kept seen.archive $signal.archive
done

# GNU parallel, with one shard killed midway and a merge at each stage.
jitune collect --print-shards "${list_sweep[@]}" >commands
expect_equal "$(wc -l <commands)" 3
(cd / && exec sh -c "exec $(head -n 1 "$OLDPWD/commands")") &
await has_records list.archive.shards/1.archive
kill -KILL $!
wait $! || true
rm hold
cp list.archive.shards/1.archive seen.archive
expect_contains "$(jitune collect --merge -o list.archive 2>&1)" "unfinished shards: 3"
expect_equal "$(rows list.archive)" "$(rows seen.archive)"
head -n 1 commands | in_parallel
expect_equal "$(jitune collect --print-shards "${list_sweep[@]}")" "$(tail -n 2 commands)"
in_parallel <commands
jitune collect --merge -o list.archive
expect_each_once list.archive 90
expect_kept seen.archive list.archive
expect_contains "$(jitune collect --merge -o list.archive seen.archive)" "0 new experiments"
expect_refusal "no sweep is waiting" collect --shard 1 -o list.archive

# Archives from anywhere merge, once.
jitune collect --merge -o all.archive list.archive local.archive list.archive
expect_equal "$(rows all.archive)" "$(sort <(rows list.archive) <(rows local.archive))"

# A program that fails does not hold up the others.
echo 'int main(void) { return }' >broken.c
printf '[good]\nfiles = phases.c\narguments = 20000\n[bad]\nfiles = broken.c\n' >two.suite
expect_contains "$(jitune collect --shards 2 --budget 2ms --repeats 1 --suite two.suite -o two.archive 2>&1)" \
  "shard 2 is given up"
expect_equal "$(shards_in two.archive)" 1
expect_equal "$(ls two.archive.shards)" 2.log
expect_refusal "broken.c" collect --shards 1 -o x.archive broken.c

expect_refusal "--shards must be from 1 to 1000" collect --shards 0 -o x.archive phases.c
expect_refusal "unknown executor 'pbs'" collect --executor pbs -o x.archive phases.c
expect_refusal "goes with --executor slurm" collect --sbatch=-N1 -o x.archive phases.c
expect_refusal "--shards splits a sweep" collect --shard 2 -o x.archive phases.c
expect_refusal "its shards are 1 to 2" collect --shard 3 -o INT.archive
expect_refusal "absent.archive" collect --merge -o absent.archive
expect_refusal "not a jitune archive" collect --merge -o all.archive phases.c
