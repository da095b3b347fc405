#!/usr/bin/env bash
# Sweeps: what they record, that they survive bad modifiers and signals, and that they resume.
# shellcheck source=tests/support/e2e.sh
source "$(dirname "$0")/../support/e2e.sh"
program=$ROOT/tests/programs/phases.c
all=0x3ffffffffffffff

one_round() { jitune collect --budget 1ms --repeats 1 "$@" >/dev/null 2>&1; }
modifiers() { jitune dump --format csv "$1" | grep -F '"often",' | cut -d, -f3; }

# The same command goes on where it stopped, along the sequence that its seed gives.
one_round --search random --seed 5 -o random.archive "$program" -- 20000
one_round --search random --seed 5 -o random.archive "$program" -- 20000
one_round --search random --seed 5 -o twin.archive "$program" -- 20000
expect_equal "$(modifiers random.archive | sed -n 3p)" $all
expect_equal "$(modifiers random.archive | sort -u | wc -l)" 14
expect_equal "$(modifiers random.archive | head -n 7)" "$(modifiers twin.archive)"

# Each version serves every call of a run, and a function that is entered once has samples too.
jitune dump --format csv random.archive >random.csv
expect_equal "$(grep -F '"often",' random.csv | cut -d, -f10,15 | sort -u)" 20000,20000
expect_equal "$(grep -F '"once",' random.csv | cut -d, -f10 | sort -u)" 1

for search in progressive feedback greedy similar; do
  one_round --search $search -o $search.archive "$program" -- 20000
  expect_equal "$(modifiers $search.archive | head -n 1)" $all
done
jitune train random.archive feedback.archive -o own.model >/dev/null
expect_equal "$(jitune run --model own.model "$program")" "$(jitune run --plan O0 "$program")"

# A bad modifier is blamed on the one function that it breaks, and the sweep goes on.
no_inlining=0x3fffffffffffbff
for case in crash:program-crashed wrong:wrong-output; do
  one_round --modifiers $no_inlining,0x3fffffffffffffe -o "$case.archive" "$ROOT/tests/programs/treacherous.c" -- "${case%:*}"
  expect_equal "$(jitune dump --format csv "$case.archive" | tail -n +2 | grep -v ',ok,' | cut -d, -f2,3,6)" \
    "\"fragile\",$no_inlining,${case#*:}"
done
one_round --modifiers $no_inlining -o hang.archive "$ROOT/tests/programs/treacherous.c" -- hang
expect_contains "$(jitune dump --format csv hang.archive)" ,hung,

for signal in INT KILL; do
  "$JITUNE" collect --budget 5m --repeats 1 -o $signal.archive "$program" -- 20000 >/dev/null 2>&1 &
  until [[ -n $(modifiers $signal.archive 2>/dev/null) ]]; do sleep 0.05; done
  kill -$signal $!
  wait $! 2>/dev/null || [[ $signal == KILL ]]
  before=$(modifiers $signal.archive | wc -l)
  one_round -o $signal.archive "$program" -- 20000
  expect_equal "$(modifiers $signal.archive | sort -u | wc -l)" $((before + 7))
done

expect_refusal "absent.c" collect -o x.archive absent.c
expect_refusal "unknown search 'clever'" collect --search clever -o x.archive "$program"
echo 'int main(void) { return }' >broken.c
expect_refusal "broken.c" collect -o x.archive broken.c
