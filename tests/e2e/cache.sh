#!/usr/bin/env bash
# The cache saves work, and nothing that happens to it changes a result.
# shellcheck source=tests/support/e2e.sh
source "$(dirname "$0")/../support/e2e.sh"
cache=$XDG_CACHE_HOME/jitune

mkdir first second
echo '#define VALUE 1' >second/value.h
cat >main.c <<'EOF'
#include <stdio.h>
#include <value.h>
#ifndef MORE
#define MORE 0
#endif
int main(void) {
  unsigned x = 1;
  for (int i = 0; i < 60000000; i++) x = x * 5 + (x >> 31);
  __asm__ volatile("" : : "r"(x));
  printf("%d\n", VALUE + MORE);
}
EOF
# gives OUTPUT [OPTION...]
gives() { expect_equal "$(jitune run -I first -I second --stats stats.json "${@:2}" main.c)" "$1"; }
was_cached() { expect_json stats.json "any(.compilations[]; .cached) == $1"; }
entries() { find "$cache" -type f; }

sleep 0.1 # a source that has only just changed is not cached
gives 1 --no-cache
[[ ! -e $cache ]] || fail "--no-cache made a cache"
gives 1 && was_cached false
gives 1 && was_cached true
expect_equal "$(entries | wc -l)" 2
expect_equal "$(find "$cache" -perm /077)" ""

gives 3 -DMORE=2
CFLAGS=-DMORE=3 gives 4
touch -r second/value.h stamp
echo '#define VALUE 5' >second/value.h
touch -r stamp second/value.h
sleep 0.1
gives 5
echo '#define VALUE 6' >first/value.h
sleep 0.1
gives 6

flip() { printf '\125\252' | dd of="$1" bs=1 seek=$(($(stat -c %s "$1") / 2)) conv=notrunc status=none; }
cut_short() { truncate -s 60 "$1"; }
empty() { : >"$1"; }
for damage in flip cut_short empty; do
  for entry in $(entries); do $damage "$entry"; done
  gives 6 && was_cached false
  gives 6 && was_cached true
done
echo 'int main(void) { for (volatile int i = 0; i < 60000000; i++); return 9; }' >other.c
clang-22 -w -emit-llvm -c other.c
XDG_CACHE_HOME=$PWD/other expect_status 9 jitune run other.bc
for entry in $(entries); do cp other/jitune/* "$entry"; done
gives 6 && was_cached false

rm -r "$cache"
runs=()
for i in {1..6}; do
  jitune run -I first main.c >"output$i" &
  runs+=($!)
done
for run in "${runs[@]}"; do wait "$run"; done
expect_equal "$(sort -u output?)" 6
gives 6
rm -r "$cache"
for delay in 0.01 0.03 0.06 0.1; do
  timeout --foreground -s KILL $delay "$JITUNE" run -I first main.c >/dev/null || true
done
gives 6

# A folder that others can write to, or that cannot be made, is not used.
gives 6 && was_cached true
chmod go+w "$cache"
gives 6 && was_cached false
chmod go-w "$cache"
XDG_CACHE_HOME=$PWD/main.c gives 6

# Old entries go once the folder is over its limit; an entry of 16 MiB is sure to have that checked.
truncate -s 600M "$cache/old"
touch -d yesterday "$cache/old"
head -c 17M /dev/urandom >noise
printf 'const unsigned char noise[] = {\n#embed "noise"\n};\nint main(void) {}\n' >large.c
sleep 0.1
jitune run large.c
[[ ! -e $cache/old ]] || fail "the cache is not trimmed"
