#!/usr/bin/env bash
# Optimised code stays within its limit, and none is freed that the program will come back to.
# shellcheck source=tests/support/e2e.sh
source "$(dirname "$0")/../support/e2e.sh"
program=$ROOT/tests/programs/churn.c
clang-22 -O2 -DCOROUTINE "$program" -o native
rounds=2 trips=150000

# churns HOLDER OPTION...
churns() {
  expect_equal "$(jitune run --no-cache --stats s.json --code-limit 2K --threshold 1k "${@:2}" \
    "$program" -- "$rounds" "$trips" "$1")" "$(./native "$rounds" "$trips" "$1")"
  expect_json s.json '.failures == [] and 0 < .most_code_bytes and .most_code_bytes <= 2048'
}

for holder in nobody threads sleeper signal coroutine; do
  churns $holder "-D${holder^^}"
  expect_json s.json '.evictions > 2'
done

# What was evicted can get hot again.
rounds=6 churns nobody
expect_json s.json '[.compilations[] | select(.level == 1 and (.function | test("step"))).function]
  | length > (unique | length)'

# A fork's stacks cannot be seen, so once there is one, all code stays.
churns fork
expect_json s.json '.evictions == 0'

jitune run --record-trace churn.trace --stats s.json "$program" -- "$rounds" "$trips" >/dev/null
expect_json s.json 'all(.compilations[]; .level == 0)'
churns nobody --evict stack-scan
expect_json s.json '.evictions > 0'
churns nobody --evict future --trace churn.trace
expect_json s.json '.evictions > 0'
churns nobody --evict offline --trace churn.trace

# A cache that holds more than the limit fills only that.
jitune run --stats s.json "$program" -- "$rounds" "$trips" >/dev/null
expect_json s.json '.final_code_bytes > 2048 and .evictions == 0'
jitune run --code-limit 2K --stats s.json "$program" -- "$rounds" "$trips" >/dev/null
expect_json s.json 'any(.compilations[]; .cached) and .most_code_bytes <= 2048'

expect_refusal "--code-limit: 'lots' is not a size" run --code-limit lots "$program"
expect_refusal "--evict needs --code-limit" run --evict reactive "$program"
expect_refusal "unknown eviction policy 'lru'" run --code-limit 1M --evict lru "$program"
expect_refusal "--record-trace makes one" run --code-limit 1M --evict future "$program"
expect_refusal "s.json" run --code-limit 1M --evict future --trace s.json "$program"
echo 'int main(void) { return 0; }' >empty.c
jitune run --record-trace empty.trace empty.c
head -c 40 empty.trace >cut.trace
expect_refusal "cut.trace" run --code-limit 1M --evict offline --trace cut.trace empty.c
