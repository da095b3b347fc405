#!/usr/bin/env bash
# Tuning a command. Its scores here are exact, so every result is known.
# shellcheck source=tests/support/e2e.sh disable=SC2016
source "$(dirname "$0")/../support/e2e.sh"

tune() { jitune tune "$@" 2>/dev/null; }

# The smallest object file, by stock LLVM: the export gives what the search measured.
clang-22 -O2 -Xclang -disable-llvm-passes -emit-llvm -c "$ROOT/tests/programs/float_sum.c" -o in.bc
build='opt-22 -passes="$JITUNE_PASSES" $JITUNE_OPT_OPTIONS in.bc |
  llc-22 $JITUNE_LLC_OPTIONS -relocation-model=pic -filetype=obj -o out.o'
tune --build "$build" --command 'wc -c <out.o' --score lower --rounds 4 -o size.model >report
expect_contains "$(cat report)" "Wrote size.model."
JITUNE_PASSES='default<O2>' JITUNE_LLC_OPTIONS=-O2 sh -c "$build"
o2_size=$(wc -c <out.o)
jitune export --model size.model >commands
sh -c "$(sed -n 's/^opt/opt-22/p' commands) in.bc | $(sed -n 's/^llc/llc-22/p' commands) -relocation-model=pic -filetype=obj -o out.o"
expect_equal "$(grep -oP 'over -O2 +\K\S+' report)" "$(awk "BEGIN { printf \"%.3f\", $(wc -c <out.o) / $o2_size }")"
clang-22 out.o -o sum
expect_equal "$(./sum)" "$(jitune run --plan O0 in.bc)"

# Higher is better; the plans that would score highest fail or hang, and never win.
cat >score <<'END'
case $JITUNE_PASSES in default*) echo "p99: 100 points"; exit ;; esac
case $JITUNE_PASSES in *instcombine*) ;; *) echo 900; exit 1 ;; esac
case $JITUNE_PASSES in *function-attrs*) ;; *) [ -e hung ] || { touch hung; sleep 100; }; exit 1 ;; esac
case $JITUNE_PASSES in *slp-vectorizer*) echo 100 ;; *) echo "run 2: 1.25e2 points (p99)" ;; esac
END
tune --command 'sh score' --score higher --passes-only --timeout 2s --rounds 50 -o high.model >report
expect_contains "$(cat report)" "1.250 (1.250 to 1.250)  25.0% better"
[[ -e hung ]] || fail "no plan hung"
passes=$(jitune export --model high.model --format passes)
expect_lacks "$passes" slp-vectorizer
expect_contains "$passes" instcombine
expect_contains "$passes" function-attrs
expect_lacks "$passes" gvn
expect_equal "$(jitune export --model high.model --format backend)" -O3

# It goes on, finds nothing better, and leaves the output alone.
cp high.model before.model
tune --command 'sh score' --score higher --passes-only --timeout 2s --rounds 2 -o high.model >again
expect_contains "$(cat again)" "high.model is unchanged"
cmp high.model before.model
(($(grep -oP '^\d+' again) > $(grep -oP '^\d+' report))) || fail "it did not go on"

# Where -O2 is the best, that is what comes out.
tune --command '[ "$JITUNE_PASSES" = "default<O2>" ] && echo 1 || echo 2' --score lower --rounds 2 -o o2.model >report
expect_contains "$(cat report)" "Wrote -O2 to o2.model instead"
expect_equal "$(jitune export --model o2.model --format passes)" 'default<O2>'

# By time, a plan that changes the output is out, however fast.
tune --command 'case $JITUNE_PASSES in default*) sleep 0.02; echo right ;; esac' --rounds 5 -n 2 -o time.model >report
expect_contains "$(jitune export --model time.model --format passes)" 'default<'

"$JITUNE" tune --command 'sh score' --score higher --budget 10m --timeout 2s -o stopped.model >report 2>/dev/null &
until [[ -e stopped.model.search ]]; do sleep 0.05; done
kill -INT $!
wait $!
expect_contains "$(cat report)" Interrupted.
jitune export --model stopped.model >/dev/null

expect_refusal "the command fails with -O2: it ended with status 3: no luck" tune --command 'echo no luck >&2; exit 3' -o x.model
expect_refusal "number that it prints" tune --command 'echo none' --score lower -o x.model
expect_refusal "--ignore-output" tune --command 'date +%N' -o x.model
expect_refusal "holds the search for \`sh score\`" tune --command true -o high.model
expect_refusal "unknown score 'best'" tune --command true --score best -o x.model
expect_refusal "takes no program" tune --command true in.bc -o x.model
