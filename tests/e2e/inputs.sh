#!/usr/bin/env bash
# IR and sources as people have them.
# shellcheck source=tests/support/e2e.sh
source "$(dirname "$0")/../support/e2e.sh"
cases=$ROOT/tests/conformance

# runs_as CASE ARG...: the output is that case's, and no optimising compilation fails.
runs_as() {
  expect_equal "$(jitune run --stress 2 --stats stats.json "${@:2}" && echo "exit: 0")" \
    "$(<"$cases/$1.expected")"
  expect_json stats.json '.failures == [] and any(.compilations[]; .level > 0)'
}

for compiler in clang-22 clang-19 clang-14; do
  for flags in "-O0 -g" "-O2 -g -fno-pic" "-O2 -S"; do
    for source in tls_threads.c label_table.c exceptions.cpp; do
      # shellcheck disable=SC2086 # several flags
      "$compiler" -w -emit-llvm -c $flags "$cases/$source" -o program
      runs_as "${source%.*}" program
    done
  done
done

clang-22 -emit-llvm -S "$cases/static_locals.c" -o plain.ll
runs_as static_locals - <plain.ll
llvm-as-22 plain.ll -o - | runs_as static_locals -
{ printf '\xef\xbb\xbf' && sed 's/$/\r/' plain.ll; } >windows.ll
runs_as static_locals windows.ll
mkdir "é [a] \$b"
name="é [a] \$b/it's \"ü\" #1.c"
sed 's/$/\r/' "$cases/static_locals.c" >"$name"
runs_as static_locals "$name"

mkdir -p project/{build,"my headers"}
echo '#define GREETING "hello"' >"project/my headers/greeting.h"
printf '#include <greeting.h>\nconst char *greeting(void) { return GREETING NAME; }\n' >project/a.c
cat >project/b.cpp <<'EOF'
#include <iostream>
extern "C" const char *greeting();
int main() { std::cout << greeting() << ' ' << __cplusplus / 100 << '\n'; }
EOF
cat >project/build/compile_commands.json <<'EOF'
[{"directory": ".", "file": "../a.c",
  "command": "gcc -I'../my headers' -DNAME=\\\",\\\" -fconserve-stack -Werror -o a.o -c ../a.c"},
 {"directory": "..", "file": "b.cpp", "arguments": ["g++", "-std=c++14", "-MD", "-c", "b.cpp"]}]
EOF
expect_equal "$(jitune run project/build/compile_commands.json)" "hello, 2014"

for seed in 1 2 3; do
  expect_equal "$(CXXFLAGS="-std=c++20 -Wall" jitune run --stress $seed --stats stats.json \
    "$ROOT/tests/programs/coroutines.cpp")" "$(printf 'destroyed\n41665416675000 caught 1 1')"
  expect_json stats.json '.failures == []'
done

if command -v rustc >/dev/null; then
  folder=$(rustc --print target-libdir)
  std=$(basename "$folder"/libstd-*.so .so)
  for level in 0 2; do
    rustc -g -C opt-level=$level -C prefer-dynamic --emit=llvm-bc "$ROOT/tests/programs/words.rs"
    expect_equal "$(jitune run --stress 1 --stats stats.json -L "$folder" -l "${std#lib}" words.bc 2>/dev/null)" \
      "7 words, 14286 times w0, caught true"
    expect_json stats.json '.failures == []'
  done
fi
