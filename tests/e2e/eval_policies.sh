#!/usr/bin/env bash
# The modes of `jitune eval` that compare the runtime's policies, on a small workload of two sizes.
# shellcheck source=tests/support/e2e.sh
source "$(dirname "$0")/../support/e2e.sh"

mkdir -p workloads/churn
pushd workloads/churn >/dev/null
clang-22 -O2 -Xclang -disable-llvm-passes -emit-llvm -c "$ROOT/tests/programs/churn.c" -o program.bc
clang-22 -O2 program.bc -o native
for size in "small 1 100" "medium 1 40000"; do
  read -r name rounds trips <<<"$size"
  printf '%s\n' "$rounds" "$trips" >"$name.args"
  ./native "$rounds" "$trips" | sha256sum | cut -d' ' -f1 >"$name.sha256"
done
touch ready
popd >/dev/null

# compares NAME OPTION...: leaves NAME.json, and the table in NAME.txt.
compares() {
  jitune eval --suite workloads -n 1 -o "$1.json" "${@:2}" >"$1.txt" 2>/dev/null
  expect_json "$1.json" 'all(.programs[0].results[]; .verdict == "right")'
}
results='.programs[0].results | map({(.contender): .}) | add'

compares triggers --mode triggers
expect_json triggers.json "$results | length == 13 and .[\"--threshold 1k\"].compilations.mean > 0"

compares variants --variant '--threshold 1T' --variant '--threshold 1k'
expect_json variants.json "$results | .[\"--threshold 1T\"].compilations.mean == 0"
expect_contains "$(<variants.txt)" "Against default"

compares strategies --mode strategies
expect_json strategies.json "$results | .steady.wall_ms.mean == .steady.run_ms.mean and
  .[\"offline-diff\"].compilations.mean < .[\"offline-same\"].compilations.mean and
  .[\"offline-diff\"].compilations.mean < .seeded.compilations.mean"

compares limits --mode limits
expect_contains "$(<limits.txt)" "wall time over that of future"

compares replay --mode replay
expect_json replay.json "$results | .unlimited.baseline_count.mean as \$least |
  length == 26 and \$least > 0 and all(.[]; .baseline_count.mean >= \$least)"
jitune report -o report.html replay.json triggers.json
expect_contains "$(<report.html)" "baseline count"

expect_refusal "--variant and --mode variants" eval --mode limits --variant --no-phases --suite workloads
expect_refusal "--plan, --model" eval --mode triggers --plan O2 --suite workloads
expect_refusal "--no-such" eval --variant=--no-such --suite workloads
