#!/usr/bin/env bash
# The installed library serves an ordinary LLJIT program, with shared and with static LLVM, found by
# pkg-config and by CMake. It brings no LLVM of its own and exports only what its header declares.
# shellcheck source=tests/support/e2e.sh
source "$(dirname "$0")/../support/e2e.sh"

build=$(dirname "$JITUNE")
# Naming the component leaves the manifest of a real installation alone.
cmake --install "$build" --component Unspecified --prefix "$PWD/installed" >/dev/null
mv installed moved
prefix=$PWD/moved
lib=$(dirname "$(find "$prefix" -name libjitune.a)")
examples=$prefix/share/doc/jitune/examples
export PKG_CONFIG_PATH=$lib/pkgconfig LD_LIBRARY_PATH=$lib

declared=$(sed -nE 's/^[a-zA-Z].*(jitune_[a-z_]+)\(.*/\1/p' "$prefix/include/jitune.h" | sort)
expect_contains "$declared" jitune_apply
expect_equal "$(nm -Dj --defined-only "$lib/libjitune.so" | sort)" "$declared"
expect_equal "$(nm -gj --defined-only "$lib/libjitune.a" | grep . | sort)" "$declared"
expect_lacks "$(readelf -d "$lib/libjitune.so")" LLVM
expect_status 1 grep -E '^(LLVM(ParseCommandLine|Initialize|Install)|_?exit|[fd]?printf|f?puts|g_print)' \
  <(nm -uj "$lib/libjitune.a")

read -ra flags <<<"$(pkg-config --cflags jitune) -isystem $(llvm-config-22 --includedir)"
read -ra shared <<<"$(pkg-config --libs jitune) $(llvm-config-22 --ldflags --libs | xargs)"
read -ra static <<<"$(pkg-config --static --libs jitune | sed 's/-ljitune/-l:libjitune.a/')"
read -ra static_llvm <<<"$(llvm-config-22 --link-static --libfiles orcjit native passes irreader)"
clang-22 -std=c99 -Wall -Wextra -Wpedantic -Werror "${flags[@]}" -c "$examples/lljit.c"
link() { clang++-22 -fuse-ld=lld -o "$@"; }
link by_pkg_config lljit.o "${shared[@]}"
link by_pkg_config_static lljit.o "${static[@]}" "${static_llvm[@]}" -lz -lzstd
link mixed lljit.o -L"$lib" -ljitune "${static_llvm[@]}" -lz -lzstd
echo '#include <jitune.h>
int main() { return jitune_feature_name(0) == nullptr; }' >host.cpp
link from_cxx -Wall -Wpedantic -Werror "${flags[@]}" host.cpp "${shared[@]}"
./from_cxx
CC=clang-22 CXX=clang++-22 LDFLAGS=-fuse-ld=lld \
  cmake -G Ninja -S "$examples" -B by_cmake -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
cmake --build by_cmake >/dev/null

# copies_of_llvm PROGRAM: how many of the files that its process loads define LLVM's functions.
copies_of_llvm() {
  {
    nm -j --defined-only "$1"
    ldd "$1" | awk '$2 == "=>" { print $3 }' | xargs nm -Dj --defined-only
  } | grep -cE '^LLVMRunPasses(@|$)'
}

ir() { clang-22 -O2 -Xclang -disable-llvm-passes -emit-llvm -c "$@"; }
clang-22 -O1 "$examples/demo.c" -o native
expected=$(./native)
ir "$examples/demo.c"
for host in by_pkg_config by_pkg_config_static mixed by_cmake/lljit by_cmake/lljit_static; do
  expect_equal "$("./$host" demo.bc 2>plans)" "$expected"
  expect_contains "$(<plans)" "quick_sort: 0x"
  expect_status 1 grep -vE '^[a-z0-9_]+: 0x[0-9a-f]+$' plans
  expect_equal "$(copies_of_llvm "./$host")" 1
done

# Whole modules stay valid and right, with debug information, exceptions, coroutines and labels.
for case in "$ROOT"/tests/conformance/{exceptions.cpp,label_table.c,tls_threads.c,ifunc_dispatch.c} \
  "$ROOT/tests/programs/coroutines.cpp"; do
  standard=()
  [[ $case == *.cpp ]] && standard=(-std=c++20)
  ir -w -g "${standard[@]}" "$case" -o case.bc
  clang++-22 case.bc -o native
  for level in 1 3; do
    "$build/measure" case.bc "$level" case.o >/dev/null
    clang++-22 case.o -o optimised
    expect_equal "$(./optimised)" "$(./native)"
  done
done
