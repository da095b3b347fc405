#!/usr/bin/env bash
# What each trigger and threshold sends to the optimiser.
# shellcheck source=tests/support/e2e.sh
source "$(dirname "$0")/../support/e2e.sh"
program=$ROOT/tests/programs/phases.c
clang-22 -O2 "$program" -o native
expected=$(./native 10000000)

# expect_optimised NAMES OPTION...
expect_optimised() {
  expect_equal "$(jitune run --no-cache --stats s.json "${@:2}" "$program" -- 10000000)" "$expected"
  expect_equal "$(jq -r '[.compilations[] | select(.level > 0).function] | unique | join(" ")' s.json)" "$1"
}

expect_optimised "often once" --trigger counts --threshold 1k
expect_optimised "often" --threshold 20M # `once` makes only ten million trips
expect_optimised "" --threshold 1T
expect_optimised "often once" --trigger cycles --threshold 100k
expect_optimised "" --trigger cycles --threshold 1T
expect_optimised "often once" --trigger cycles --threshold 1T --backup-count 1k
expect_optimised "" --trigger samples --threshold 1M
jitune run --no-cache --stats s.json --trigger samples --threshold 5 "$program" -- 10000000 >/dev/null
expect_json s.json 'any(.compilations[]; .function == "often" and .level > 0)'

# A caller is not charged for the time in a library, whichever compiler made its baseline.
cat >waits.c <<'C'
#include <stdio.h>
#include <string.h>
static char text[1 << 20];
static REAL total;
static void calls_library(void) { total += strlen(text); }
static void works(void) {
  for (int i = 0; i < 100000; i++) total += text[i];
}
int main(void) {
  memset(text, 1, sizeof text - 1);
  for (int i = 0; i < 5000; i++) {
    calls_library();
    if (i % 4 == 0) works();
  }
  printf("%.0f\n", (double)total);
}
C
for real in double "long double"; do
  expect_equal "$(jitune run --stats s.json --trigger cycles --threshold 20M "-DREAL=$real" waits.c)" 5367875000
  expect_json s.json '[.compilations[] | select(.level > 0).function] | unique == ["works"]'
done
expect_json s.json 'any(.compilations[]; .function == "works" and .level == 0 and (.direct | not))'

expect_refusal "unknown trigger 'clock'" run --trigger clock "$program"
expect_refusal "--threshold: 'often' is not a count" run --threshold often "$program"
