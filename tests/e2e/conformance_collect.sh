#!/usr/bin/env bash
# Every conformance case behind timing stubs, with random modifiers: no experiment changes a result.
# shellcheck source=tests/support/e2e.sh
source "$(dirname "$0")/../support/e2e.sh"
shopt -s nullglob

for expected in "$ROOT"/tests/conformance/*.expected; do
  stem=${expected%.expected} sources=() arguments=() input=/dev/null
  name=$(basename "$stem")
  for source in "$stem".{c,cpp,ll} "$stem"/*; do [[ ! -e $source ]] || sources+=("$source"); done
  [[ ! -e $stem.args ]] || mapfile -t arguments <"$stem.args"
  [[ ! -e $stem.stdin ]] || input=$stem.stdin
  jitune collect --search random --budget 1ms --repeats 1 --functions 3 --input "$input" \
    -o "$name.archive" "${sources[@]}" -- "${arguments[@]}" >/dev/null 2>errors || fail "$name: $(<errors)"
  expect_lacks "$(<errors)" warning
  jitune dump --format csv "$name.archive" >"$name.csv"
  ! grep -E ',(compiler-failed|program-crashed|hung|wrong-output),' "$name.csv" || fail "$name"
done

# Calls that an exception or a longjmp cut short give no sample; the others count once each.
calls() { grep -m1 "\"$2\"," "$1.csv" | cut -d, -f10; }
(($(calls deep_recursion even_level) > 100000)) || fail "too few recursive calls were timed"
