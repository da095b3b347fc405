#!/usr/bin/env bash
# Reports from archives and statistics, and from files that are neither. eval.sh covers evaluations.
# shellcheck source=tests/support/e2e.sh
source "$(dirname "$0")/../support/e2e.sh"

# row START: the text of the table rows that hold START, with | between the cells.
row() { grep -F "$1" report.html | grep '^<tr>' | sed 's/<\/td>/|/g; s/<[^>]*>//g; s/ |/|/g'; }

"$(dirname "$JITUNE")/tests/fuzz/synthetic_archive" a.archive 3 40 10 40
cat >stats.json <<'JSON'
{"version": 1, "load_ms": 1, "baseline_ms": 2.5, "optimize_ms": 30, "guest_ms": 400, "compilations": [
 {"function": "<script>é&\"", "level": 3, "modifier": "0x2", "ms": 20, "at_ms": 90, "loop": true},
 {"function": "<script>é&\"", "level": 0, "modifier": "0x0", "ms": 0.5, "at_ms": 3, "loop": false},
 {"function": "<script>é&\"", "level": 1, "modifier": "0x1", "ms": 10, "at_ms": 40, "loop": false},
 {"function": "main", "level": 0, "modifier": "0x0", "ms": 2, "at_ms": 2, "loop": false}]}
JSON
jq '.optimize_ms = 0 | .compilations = []' stats.json >'<b>.json'

jitune report a.archive stats.json '<b>.json'
page=$(<report.html)
for part in "6000 experiments on 120 functions of 3 programs" "Pareto front" "Search convergence" \
  "loop replaced on the stack" "level 1: 10.0 ms to compile with 0x1" \
  "Runs compared" "Run: &lt;b&gt;.json" "There is nothing to draw"; do
  expect_contains "$page" "$part"
done
expect_equal "$(row '&lt;script')" '&lt;script&gt;é&amp;&quot;|3|0x2|3|1|30.50|3.0|90.0|'
expect_equal "$(grep -c '<script' report.html)" 1
expect_status 1 grep -iE 'src=|href=|url\(|\<(nan|inf)\>' report.html

# In the synthetic world the vectoriser pays, and tail-call elimination only costs.
IFS='|' read -r _ _ _ _ cost saved _ < <(row '>loop-vectorize<' | tr -d %)
IFS='|' read -r _ _ _ _ _ idle _ < <(row '>tailcallelim<' | tr -d %)
jq -en "$cost > 0 and $saved > 3 * ($idle | fabs)" >/dev/null ||
  fail "the vectoriser costs $cost and saves $saved; tail calls save $idle"

# Too few modifiers for a fit are pointed out.
expect_lacks "$page" "are too few"
"$(dirname "$JITUNE")/tests/fuzz/synthetic_archive" few.archive 1 5 10 0
jitune report -o few.html few.archive
expect_contains "$(<few.html)" "too few to tell all 58 steps apart"

# Names from a real sweep stay text.
cat >names.c <<'C'
unsigned f(unsigned) __asm__(" =1+1,\"<img>\"\n");
__attribute__((noinline)) unsigned f(unsigned v) { return v * 1664525 + (v >> 7); }
int main(void) {
  volatile unsigned v = 1;
  for (int i = 0; i < 5000; i++) v = f(v);
}
C
jitune collect --budget 1ms --repeats 1 -o names.archive names.c
expect_contains "$(jitune dump --format csv names.archive)" $',"\' =1+1,""<img>""\n",'
expect_contains "$(jitune dump names.archive)" '=1+1,"<img>"?'
expect_json <(jitune dump --format json names.archive) 'any(.records[]; .function == " =1+1,\"<img>\"\n")'
jitune report -o names.html names.archive
expect_contains "$(<names.html)" '=1+1,&quot;&lt;img&gt;'
expect_refusal "is one of the inputs" report -o names.archive names.archive

head -c 200 stats.json >cut.json
head -c 5000 a.archive >cut.archive
jq '.compilations[1].level = 9' stats.json >level.json
echo '{"format": "jitune-evaluation", "version": 99}' >future.json
jq '.version = 99' stats.json >newer.json
echo '{}' >other.json
for file in absent cut.json cut.archive level.json future.json newer.json other.json; do
  expect_refusal "$file" report "$file"
done
expect_equal "$(<report.html)" "$page"
