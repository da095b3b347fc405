#!/usr/bin/env bash
# jitune explain, on modifiers, files and models.
# shellcheck source=tests/support/e2e.sh
source "$(dirname "$0")/../support/e2e.sh"

cat >library.c <<'EOF'
int undefined(int);
int sum(const int *all, int n) { int s = 0; while (n--) s += all[n]; return s; }
int forward(int x) { return undefined(x); }
EOF
clang-22 -O2 -Xclang -disable-llvm-passes -emit-llvm -c library.c

jitune explain 0x8 >steps
expect_equal "$(grep -c ' dropped ' steps) $(grep ' kept ' steps | awk '{print $3}')" "57 sroa.1"
opt-22 -disable-output -passes="$(sed -n "s/^opt -passes='\(.*\)'$/\1/p" steps)" library.bc

jitune explain library.c >functions
expect_equal "$(grep '^[a-z]' functions | xargs)" "sum forward"
expect_equal "$(grep -cE '^  level [123]: 0x' functions)" 6
expect_equal "$(jitune explain library.bc)" "$(<functions)"
expect_equal "$(jitune explain --function sum library.bc | grep -oE ' (arguments|has_loops|leaf) +[0-9]+' | xargs)" \
  "arguments 2 leaf 1 has_loops 1"
expect_equal "$(jitune explain --model "$ROOT/train/default.model")" "$(jitune explain)"
expect_contains "$(jitune explain)" sqlite

expect_refusal "no function 'absent'" explain --function absent library.c
expect_refusal 0xzz explain 0xzz
expect_refusal absent.c explain absent.c
expect_refusal "library.bc: not a jitune model" explain --model library.bc
