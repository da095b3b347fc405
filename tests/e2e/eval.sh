#!/usr/bin/env bash
# Each mode of `jitune eval` on real runs. Nothing here depends on how long a run takes.
# shellcheck source=tests/support/e2e.sh
source "$(dirname "$0")/../support/e2e.sh"

cat >'my prog.c' <<'C'
#include <stdio.h>
#include <stdlib.h>
static unsigned step(unsigned x) { return x % 2 ? 3 * x + 1 : x / 2 + SALT; }
int main(int argc, char **argv) {
  unsigned x = (unsigned)getchar();
  for (long i = atol(argv[argc - 1]); i > 0; i--) x = step(x);
  printf("%u\n", x);
}
C
echo 7 >input
program=(-DSALT=5 --input input 'my prog.c' -- 30000000)

jitune eval -n 2 --plan learned --plan O0 --plan 'passes=sroa,instcombine' -o plans.json \
  "${program[@]}" >table
expect_contains "$(<table)" "Against O2"
expect_json plans.json '[.programs[0].results[] | [.contender, .verdict, (.run_ms.samples | length)]]
  == [["O2", "right", 2], ["learned", "right", 2], ["O0", "right", 2],
      ["passes=sroa,instcombine", "right", 2]]'
expect_json plans.json '.summary[0].compile_ms | 0 < .low and .low <= .mean and .mean <= .high'

jitune eval --mode cold -n 1 --format json "${program[@]}" >cold.json 2>/dev/null
expect_json cold.json '.reference == "native" and
  ([.programs[0].results[] | select(.verdict == "right" and .memory_mb.mean > 0)] | length) == 8'
jitune eval --mode warm -n 1 "${program[@]}" >table 2>warnings
expect_contains "$(<table)" jitune-cached
expect_contains "$(<warnings)" "within noise"
PATH=/nowhere "$JITUNE" eval --mode startup -n 1 --peers tcc --against jitune "${program[@]}" >table
expect_contains "$(<table)" "missing: tcc is not installed"
jitune eval --mode startup -n 2 --format json >startup.json
expect_json startup.json '.programs[0].results | map({(.contender): .verdict}) | add |
  .jitune == "right" and .lli == "right" and .tcc == "not applicable"'

jitune run --stats stats.json -DSALT=5 'my prog.c' -- 30000000 <input >/dev/null
jitune report plans.json cold.json stats.json
expect_contains "$(<report.html)" "<td>main</td>"
expect_contains "$(<report.html)" "compile time over that of O2"
expect_contains "$(<report.html)" "peak memory over that of native"

cat >my.suite <<SUITE
[synthetic0]
files = 'my prog.c'
defines = SALT=5
arguments = 30000000
[miscopied]
files = 'my prog.c'
defines = SALT=5
arguments = 1
sha256 = $(echo other | sha256sum | cut -d' ' -f1)
SUITE
expect_refusal "miscopied under jitune: wrong output" eval --mode cold -n 1 --peers native \
  --suite my.suite --only miscopied

synthesise=$(dirname "$JITUNE")/tests/fuzz/synthetic_archive
"$synthesise" three.archive 3 20 10 4
"$synthesise" alone.archive 1 20 10 4
held_out=(eval -n 1 --plan learned --suite my.suite --only synthetic0 --leave-one-out)
jitune "${held_out[@]}" three.archive --format json >held.json
expect_json held.json '[.summary[].contender] == ["learned/random", "learned/list", "learned/merged"]'
expect_refusal "without synthetic0" "${held_out[@]}" alone.archive

echo 'int main(void) { return }' >broken.c
expect_refusal broken.c eval broken.c
expect_refusal absent.c eval absent.c
expect_refusal "no program" eval
expect_refusal 0xzz eval --plan 0xzz "${program[@]}"
expect_refusal nosuchpass eval --plan passes=nosuchpass "${program[@]}"
expect_refusal my.suite eval --model my.suite "${program[@]}"
expect_refusal "--suite" eval my.suite
expect_refusal nobody eval --suite my.suite --only nobody
expect_refusal gcc eval --mode cold --peers gcc "${program[@]}"
expect_refusal "--runs" eval --runs 0 "${program[@]}"
