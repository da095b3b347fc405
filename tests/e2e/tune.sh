#!/usr/bin/env bash
# Tuning programs that jitune runs. Whether a tuned model wins is up to the clock, so these check
# what holds either way.
# shellcheck source=tests/support/e2e.sh
source "$(dirname "$0")/../support/e2e.sh"

for name in phases float_sum; do
  clang-22 -O2 -Xclang -disable-llvm-passes -emit-llvm -c "$ROOT/tests/programs/$name.c" -o $name.bc
done
experiments() { grep -oP '\d+(?= experiments are)' "$1"; }

# Ctrl-C keeps what was measured, and confirms it.
"$JITUNE" tune phases.bc --budget 10m -o total.model -- 20000 >first 2>/dev/null &
until [[ $(jitune dump --format csv total.model.archive 2>/dev/null | wc -l) -gt 7 ]]; do sleep 0.05; done
kill -INT $!
wait $!
expect_contains "$(cat first)" "Interrupted."
grep -qP 'over -O2 +[\d.]+ \([\d.]+ to [\d.]+\)' first || fail "no interval in: $(cat first)"
expect_contains "$(cat first)" "over the embedded model"
expect_equal "$(jitune run --model total.model phases.bc)" "$(jitune run --plan O0 phases.bc)"

# The same command goes on, here in shards, and must beat its earlier output.
jitune tune phases.bc --budget 8s -n 2 --shards 2 -j2 -o total.model -- 20000 >second 2>/dev/null
(($(experiments second) > $(experiments first))) || fail "it did not go on"
expect_contains "$(cat second)" "over the earlier output"

# Starting from a model that never optimises, the search wins whatever the noise.
jitune collect --modifiers 0x0 --budget 1ms --repeats 1 -o slow.archive phases.bc >/dev/null 2>&1
jitune train slow.archive --learner rules --balance 0.000001 -o slow.model >/dev/null
expect_contains "$(jitune export --model slow.model --format backend)" -O0
cat >heavy.c <<'END'
#include <stdio.h>
static unsigned char bytes[1 << 14];
__attribute__((noinline)) static void stir(unsigned char by) {
  for (int i = 0; i < sizeof bytes; i++) bytes[i] += by;
}
int main(void) {
  for (int i = 0; i < 5000; i++) stir(i);
  printf("%d\n", bytes[7]);
}
END
jitune tune heavy.c --objective speed --rounds 5 -n 2 --model slow.model -o speed.model >third 2>/dev/null
expect_contains "$(cat third)" "over -O3"
expect_contains "$(cat third)" "Wrote speed.model."
jitune run --no-cache --record-profile profile heavy.c >expected
jitune run --no-cache --profile profile --model speed.model --stats stats.json heavy.c | cmp - expected
expect_json stats.json '[.compilations[] | select(.level > 0) | .modifier] | length > 0 and all(. == null)'
expect_contains "$(jitune explain --model speed.model --function stir heavy.c)" "pinned: an ordered plan"

# Each exported plan works with stock LLVM.
jitune export --model speed.model --format plans heavy.c >plans.json
expect_json plans.json '.version == 1 and any(.pinned[]; .function == "stir") and any(.pinned[]; .function == null)'
expect_json plans.json '[.chosen[] | select(.function == "stir" and .pinned) | .level] == [1, 2, 3]'
jq -r '.pinned[] | [.passes, .backend, .options] | @tsv' plans.json | while IFS=$'\t' read -r passes backend options; do
  xargs opt-22 -passes="$passes" float_sum.bc -o sum.bc <<<"$options"
  xargs llc-22 -relocation-model=pic -filetype=obj sum.bc -o sum.o <<<"$backend"
  clang-22 sum.o -o sum
  expect_equal "$(./sum)" "$(jitune run --plan O0 float_sum.bc)"
done
expect_equal "$(jitune export --model speed.model --function stir --format passes)" \
  "$(jq -r '.pinned[] | select(.function == "stir") | .passes' plans.json)"
jitune export --format plans --level 2 phases.bc >plans.json
expect_json plans.json '.pinned == [] and (.chosen | length >= 4 and all(.modifier | startswith("0x")))'

echo precious >notes.txt
expect_refusal "notes.txt: not a jitune model" tune phases.bc -o notes.txt
expect_equal "$(cat notes.txt)" precious
expect_refusal "holds the search for heavy.c" tune phases.bc --objective speed -o speed.model
expect_refusal "unknown objective 'size'" tune phases.bc --objective size -o x.model
expect_refusal "absent/x.model" tune phases.bc -o absent/x.model
expect_refusal "-o FILE" tune phases.bc
expect_refusal "--budget of" tune phases.bc --budget 1ms --timeout 1m -o x.model
expect_refusal "pins no plan to 'absent'" export --model speed.model --function absent
echo 'int main(void) { return }' >broken.c
expect_refusal "broken.c" tune broken.c -o x.model
[[ ! -e x.model ]] || fail "a refusal left a model"
