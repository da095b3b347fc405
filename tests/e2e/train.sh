#!/usr/bin/env bash
# From an archive to dumps, data sets, models, scores and exports.
# shellcheck source=tests/support/e2e.sh
source "$(dirname "$0")/../support/e2e.sh"

"$(dirname "$JITUNE")/tests/fuzz/synthetic_archive" a.archive 3 40 10 4

jitune dump a.archive >dump.txt
expect_contains "$(head -n 3 dump.txt)" "synthetic0: f0"
jitune dump --format csv a.archive >dump.csv
expect_equal "$(awk -F, '{ print NF }' dump.csv | uniq -c | xargs)" "1681 89"
jitune dump --format json a.archive >dump.json
expect_json dump.json '(.records | length) == 1680 and (.records[0].features | length) == 71'

jitune rank a.archive --top 3 --within 5 -o ranked >/dev/null
liblinear-train -q -s 4 ranked.level2.data ranked.svm
expect_contains "$(cat ranked.svm)" "nr_class $(head -n 1 ranked.level2.index)"
awk -F'[ :]' '{ for (i = 3; i <= NF; i += 2) if ($i < 0 || $i > 1) exit 1 }' ranked.level2.data
expect_equal "$(awk '{ print NF }' ranked.level2.scaling | xargs)" "1 71 71"

for learner in forest cost svm rules; do
  jitune train a.archive --learner $learner -o $learner.model >summary
  jitune train a.archive --learner $learner -o again.model >/dev/null
  cmp $learner.model again.model
  expect_equal "$(jitune export --model $learner.model --format summary)" "$(cat summary)"
done
jitune train a.archive --learner svm --svm-c 0 --exclude synthetic1 --search list -o x.model >summary
expect_contains "$(cat summary)" "programs: synthetic0, synthetic2"
expect_contains "$(cat summary)" "799 records"

jitune train a.archive --cross-validate --details >table 2>/dev/null
expect_contains "$(cat table)" "benefit kept"
jitune train a.archive --cross-validate --learner cost --search random --json >scores.json 2>/dev/null
expect_json scores.json '.choosers | .O2.score.speedup.mean == 1 and .optimum.score.regret.mean == 0
  and (.cost.programs | length) == 3 and .cost.curve[0].speedup.mean > .cost.curve[-1].speedup.mean'
# Many programs are left out in groups, and each still gets its score.
"$(dirname "$JITUNE")/tests/fuzz/synthetic_archive" many.archive 40 4 6 2
jitune train many.archive --cross-validate --learner cost --json >scores.json 2>/dev/null
expect_json scores.json '.choosers.cost.programs | length == 40 and all(.speedup > 0)'

# A stricter run time asks for a higher balance.
balance() { jitune train a.archive --run-time "$1" -o x.model | awk -F'[ ,]+' 'NR == 1 { print $4 }'; }
jq -en "$(balance 1.02) > 2 * $(balance 1.3)" >/dev/null

# Stock LLVM takes the exported pipeline.
echo 'int sum(int *a, int n) { int s = 0; while (n--) s += a[n]; return s; }' >sum.c
clang-22 -O2 -Xclang -disable-llvm-passes -emit-llvm -c sum.c
opt-22 -passes="$(jitune export --model cost.model --level 3 --format passes)" -S sum.bc -o sum.ll
expect_lacks "$(cat sum.ll)" alloca
jitune export --model cost.model --level 3 --format backend | xargs llc-22 sum.ll -o sum.s

# The exported rules and a server of the same model agree, for any client.
jitune export --model rules.model --format c >rules.c
cat >client.c <<'END'
#include "rules.c"
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>
int main(void) {
  int out = open("pipes/level3.requests", O_WRONLY), in = open("pipes/level3.responses", O_RDONLY);
  uint32_t features[JITUNE_RULE_INPUTS];
  uint64_t reply, varies = 0, last = 0;
  for (int i = 0; i < 500; i++, last = reply) {
    for (int f = 0; f < JITUNE_RULE_INPUTS; f++) features[f] = rand() % 2 * (rand() % 64);
    if (write(out, features, sizeof features) != 284 || read(in, &reply, 8) != 8) return 2;
    if (reply != jitune_rules(features, 3)) return 1;
    varies |= i && reply != last;
  }
  return !varies;
}
END
clang-22 -Wall -Wextra -Werror client.c -o client
exec {log}< <(exec "$JITUNE" serve --model rules.model pipes 2>&1)
server=$!
read -r -u "$log" _
status=0
./client || status=$?
kill "$server"
wait "$server"
expect_equal "$status $(ls pipes)" "0 "

head -c 5000 a.archive >cut.archive
head -c 500 cost.model >cut.model
expect_refusal "cut.archive: the archive is cut short" dump cut.archive
expect_refusal "cost.model: not a jitune archive" train cost.model -o x.model
expect_refusal "cut.model: the model is cut short" export --model cut.model
expect_refusal "cost.model has no rules" export --model cost.model --format c
expect_refusal "no such program" train a.archive --exclude nobody -o x.model
expect_refusal "no measured record" rank a.archive --search greedy -o x
expect_refusal "unknown learner 'tree'" train a.archive --learner tree -o x.model
expect_refusal "--balance" train a.archive --balance -1 -o x.model
expect_refusal "is one of the archives" train a.archive -o ./a.archive
