#!/usr/bin/env bash
# The options of `jitune run`, and how code moves up.
# shellcheck source=tests/support/e2e.sh
source "$(dirname "$0")/../support/e2e.sh"
program=$ROOT/tests/programs/phases.c
long=20000000
clang-22 -O2 "$program" -o native
expected=$(./native $long)

optimised() { echo "any(.compilations[]; .function == \"$1\" and .level > 0 and ${2:-true})"; }

# By default, hot functions get a learned modifier, and a loop that is entered once is replaced.
expect_equal "$(jitune run --stats first.json "$program" -- $long)" "$expected"
expect_json first.json "$(optimised often '.modifier != null and (.cached | not)')"
expect_json first.json "$(optimised once .loop)"
expect_json first.json "$(optimised report) | not"
expect_json first.json '.failures == [] and ([.load_ms, .baseline_ms, .optimize_ms, .guest_ms] | all(. > 0))'

# The next run finds that code, unless it has another plan or no cache.
expect_equal "$(jitune run --stats again.json "$program" -- $long)" "$expected"
expect_json again.json "$(optimised often .cached) and $(optimised once '.cached and .loop')"
for options in --no-cache "--plan O1"; do
  # shellcheck disable=SC2086
  jitune run $options --stats fresh.json "$program" >/dev/null
  expect_json fresh.json 'all(.compilations[]; .cached | not)'
done

expect_equal "$(jitune run --plan O0 --stats baseline.json "$program" -- 100000)" "$(./native 100000)"
expect_json baseline.json 'all(.compilations[]; .level == 0)'

# A profile's functions are compiled once, before they run, by any plan; the rest stay baseline.
jitune run --record-profile hot.profile "$program" -- $long >/dev/null
for plan in learned fixed O1 O2 O3 0x001000000000008 'passes=sroa,instcombine'; do
  expect_equal "$(jitune run --profile hot.profile --plan "$plan" --stats replay.json "$program")" "$(./native)"
  expect_json replay.json '[.compilations[] | select(.function == "often") | .level > 0] == [true]'
  expect_json replay.json "$(optimised report) | not"
done
expect_json replay.json "$(optimised often '.modifier == null')"
jitune run --profile hot.profile --plan 0x001000000000008 --stats replay.json "$program" >/dev/null
expect_json replay.json "$(optimised often '.modifier == "0x001000000000008"')"

# A seed decides what --stress does.
for run in 7 7 8; do
  jitune run --stress $run --stats stress.json "$program" -- 5000 >/dev/null
  jq -c '[.compilations[] | [.function, .level, .modifier, .loop]]' stress.json >>decisions
done
expect_equal "$(uniq decisions | wc -l)" 2
expect_json stress.json '[.compilations[] | select(.function == "often" and .level > 0)] | length >= 2'

# Compiler options, joined or apart, and several files.
mkdir include lib
echo '#define BASE 40' >include/base.h
echo 'int from_library(void) { return 1; }' | clang-22 -shared -fPIC -xc - -o lib/libone.so
echo 'int from_file(void) { return EXTRA; }' >other.c
cat >main.c <<'END'
#include "base.h"
int from_library(void), from_file(void);
int main(void) { return BASE + from_library() + from_file(); }
END
expect_status 43 jitune run -Iinclude -DEXTRA=2 -Llib -lone main.c other.c
expect_status 44 jitune run -I include -D EXTRA=3 -L lib -l one main.c other.c

expect_refusal "nonsense" run --plan passes=nonsense "$program"
expect_refusal "exclude each other" run --stress 1 --profile hot.profile "$program"
expect_refusal "absent/stats.json" run --stats absent/stats.json "$program"

# Large text IR is kept as bitcode, and the next run still finds the code that the first compiled.
{ cat "$program" && printf 'int unused%d(int v) { return v + 1; }\n' {1..400}; } >large.c
clang-22 -O2 -Xclang -disable-llvm-passes -emit-llvm -S large.c
expect_equal "$(jitune run large.ll -- $long)" "$expected"
grep -q JTLINK "$XDG_CACHE_HOME"/jitune/* || fail "the bitcode was not cached"
expect_equal "$(jitune run --stats text.json large.ll -- $long)" "$expected"
expect_json text.json "$(optimised often .cached) and $(optimised once '.cached and .loop')"
