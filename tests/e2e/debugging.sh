#!/usr/bin/env bash
# Backtraces, gdb and perf know the program's functions.
# shellcheck source=tests/support/e2e.sh
source "$(dirname "$0")/../support/e2e.sh"
ulimit -c 0

cat >crash.c <<'EOF'
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
__attribute__((noinline)) int inner(const void *a, const void *b) {
  return *(volatile int *)0;
}
__attribute__((noinline)) int outer(int *pair) {
  qsort(pair, 2, sizeof *pair, inner);
  return pair[0];
}
int main(int argc, char **argv) {
  if (argc > 1) return dprintf(1, "%d", getpid()) < 0;
  return outer((int[]){1, 2}) + 1;
}
EOF
expect_status 139 jitune run crash.c 2>message
expect_lacks "$(<message)" inner
for options in "--plan O0" "--stress 1" "--stress 2"; do
  # shellcheck disable=SC2086 # several words
  expect_status 139 jitune run --backtrace $options crash.c 2>message
  expect_equal "$(grep -E '^(jitune:| +#)' message | grep -oE 'SIGSEGV|inner|outer|main' | xargs)" "SIGSEGV inner outer main"
done
echo 'int deeper(int n) { return deeper(n + 1) / 2; } int main(void) { return deeper(0); }' >overflow.c
expect_status 139 jitune run --backtrace --plan O0 overflow.c 2>message
expect_contains "$(<message)" "#9 deeper"

map=/tmp/perf-$(jitune run --perf-map crash.c -- pid).map
names=$(<"$map")
rm "$map"
grep -qE '^[0-9a-f]+ [0-9a-f]+ main' <<<"$names" || fail "no main in: $names"

debug() {
  gdb -nx -q -batch -ex 'set breakpoint pending on' -ex 'break outer' -ex run -ex continue -ex bt \
    --args "$JITUNE" run "$@" 2>&1
}
clang-22 -g -emit-llvm -c crash.c -o lines.bc
for file in crash.c lines.bc; do
  session=$(debug "$file")
  for place in 'Breakpoint 1, outer .*crash.c:8' 'inner .*crash.c:5' 'in main .*crash.c:13'; do
    grep -q "$place" <<<"$session" || fail "'$place' is missing from: $session"
  done
done
clang-22 -emit-llvm -c crash.c -o bare.bc
expect_contains "$(debug bare.bc)" " in outer ("
