#!/usr/bin/env bash
# The example program prints the same under jitune as natively.
# shellcheck source=tests/support/e2e.sh
source "$(dirname "$0")/../support/e2e.sh"

clang-22 -O2 "$ROOT/bench/examples/demo.c" -o native
expected=$(./native 3)
expect_contains "$expected" numbers
expect_equal "$(jitune run "$ROOT/bench/examples/demo.c" -- 3)" "$expected"
