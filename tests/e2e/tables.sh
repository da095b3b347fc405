#!/usr/bin/env bash
# The manual's tables of steps and features are those of the source, and opt takes explain's string.
# shellcheck source=tests/support/e2e.sh
source "$(dirname "$0")/../support/e2e.sh"

# rows HEADER: the position, name and summary of each row of its table.
# shellcheck disable=SC2016 # the backquotes are Markdown
rows() { sed -n 's/^  X(.* "\([^"]*\)", *"\([^"]*\)").*/`\1` | \2 |/p' "$ROOT/core/$1" | awk '{ print "| " NR - 1 " | " $0 }'; }
diff <(rows step.h) <(grep -E '^\| [0-9]+ \| .[a-z]' "$ROOT/docs/steps.md")
diff <(rows feature.h) <(grep -E '^\| [0-9]+ \| .[a-z]' "$ROOT/docs/features.md")

jitune explain 0x00100004000040b >explained
expect_equal "$(awk '$2 == "kept" { printf "%s ", $3 }' explained)" "inferattrs lower-expect sroa.1 inline gvn codegen "
expect_equal "$(grep -c ' dropped ' explained)" 52
clang-22 -O2 -Xclang -disable-llvm-passes -emit-llvm -c "$ROOT/tests/programs/phases.c" -o phases.bc
opt-22 -passes="$(sed -n "s/^opt -passes='\(.*\)'/\1/p" explained)" -S phases.bc -o optimised.ll
expect_lacks "$(<optimised.ll)" alloca
