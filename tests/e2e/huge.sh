#!/usr/bin/env bash
# Huge hot functions are optimised within the cap on compile time, which --stats would show missed.
# shellcheck source=tests/support/e2e.sh
source "$(dirname "$0")/../support/e2e.sh"

# check NAME HEAD COUNT LINE TAIL: a function with that many lines, in which & is the line's number.
check() {
  {
    echo "unsigned f(unsigned x) { unsigned y = 1; $2"
    seq "$3" | sed "s/.*/$4/"
    echo "$5 return x; }"
    echo 'int printf(const char *, ...);'
    echo 'int main(void) { unsigned x = 1; for (int i = 0; i < 9; i++) x = f(x); printf("%u", x); }'
  } >"$1.c"
  clang-22 -O2 -Xclang -disable-llvm-passes -emit-llvm -c "$1.c"
  expected=$(tcc -run "$1.c")
  expect_equal "$(jitune run "$1.bc")" "$expected"
  expect_equal "$(jitune run --stress 1 --stats stats.json "$1.bc")" "$expected"
  expect_json stats.json '.failures == [] and any(.compilations[]; .function == "f" and .level > 0)'
}

check instructions 'for (int i = 0; i < 50; i++) {' 20000 'x = x * & + y; y ^= x >> 3;' '}'
check cases 'for (int i = 0; i < 90000; i++) switch (x % 10000 + 1) {' 10000 \
  'case &: x = x * & + i; break;' '}'
