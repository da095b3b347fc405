#!/usr/bin/env bash
# Code is optimised again when its behaviour changes, in a run or since the cached one, and only then.
# shellcheck source=tests/support/e2e.sh
source "$(dirname "$0")/../support/e2e.sh"
program=$ROOT/bench/examples/two_phases.c
clang-22 -O2 "$program" -o native

# expect_renewed true|false PHASES OPTION...
expect_renewed() {
  local phases
  read -ra phases <<<"$2"
  expect_equal "$(jitune run --stats s.json "${@:3}" "$program" -- "${phases[@]}" 2>/dev/null)" \
    "$(./native "${phases[@]}" 2>/dev/null)"
  expect_json s.json "any(.compilations[]; .new_phase and (.cached | not)) == $1"
}

expect_renewed true "t25000 o35000" --no-cache
expect_renewed true "t25000 o35000" --no-cache --code-limit 8K
expect_renewed false "t25000 o15000" --no-cache --no-phases
expect_renewed false "t25000"
expect_renewed false "t25000"

# The cache now holds code for the other kind of traffic.
expect_renewed true "o35000"
expect_json s.json 'any(.compilations[]; .cached)'
