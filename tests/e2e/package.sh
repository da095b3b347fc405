#!/usr/bin/env bash
# A clone builds by the README's steps. Its Debian package and its `cmake --install` then run the
# demo program with the clone deleted, and their man page and completion cover every option.
# shellcheck source=tests/support/e2e.sh
source "$(dirname "$0")/../support/e2e.sh"

# A repository of the working tree as it is now, committed or not.
git init -q --bare origin.git
snapshot() { git --git-dir="$SCRATCH/work/origin.git" --work-tree="$ROOT" -C "$ROOT" "$@"; }
snapshot add -A
snapshot -c user.name=test -c user.email=test -c commit.gpgsign=false commit -qm Snapshot
git clone -q "file://$PWD/origin.git" clone

clang-22 -O1 clone/bench/examples/demo.c -o native
expected=$(./native)
(cd clone && ./setup && ./setup package) &>log || fail "$(tail -n 30 log)"
expect_equal "$(clone/build/jitune run clone/bench/examples/demo.c)" "$expected"
cmake --install clone/build --prefix "$PWD/local" >/dev/null
mv clone/build/jitune_*.deb jitune.deb
rm -rf clone origin.git

dpkg-deb --extract jitune.deb .
for prefix in usr local; do
  rm -rf "$XDG_CACHE_HOME"
  expect_equal "$(PATH=/nowhere "$prefix/bin/jitune" run "$prefix/share/doc/jitune/examples/demo.c")" "$expected"
  ls "$prefix"/{include/jitune.h,lib/{libjitune.{so,a},pkgconfig/jitune.pc,cmake/jitune/jitune-config.cmake}} \
    "$prefix"/share/doc/jitune/{README.md,docs/install.md} >/dev/null
done
depends=$(dpkg-deb --field jitune.deb Depends)
for package in clang-22 lld-22 libc6 libglib2.0-0 libxxhash0; do expect_contains "$depends" "$package"; done
dpkg-checkbuilddeps -I -d "$depends" /dev/null
expect_status 1 grep -vE '^(drwxr-xr-x|-rw[-x]r-[-x]r-[-x]|lrwxrwxrwx) root/root' <(dpkg-deb --contents jitune.deb)

JITUNE=$PWD/usr/bin/jitune
manual=$(zcat -f usr/share/man/man1/jitune.1* | groff -man -ww -Tascii -P-cbou -rLL=300n 2>warnings)
expect_equal "$(<warnings)" ""
# shellcheck source=packaging/completion.sh
source usr/share/bash-completion/completions/jitune

# completions WORD...: what Tab offers for the last word of `jitune WORD...`, between spaces.
completions() {
  local COMP_WORDS=("$JITUNE" "$@") COMP_CWORD=$# word=${*: -1}
  (set +e && trap - ERR && _jitune jitune "${word#=}" && echo " ${COMPREPLY[*]} ")
}

for command in $(jitune --help | awk '/^  [a-z]/ { print $1 }'); do
  expect_contains "$(completions "")" " $command "
  section=$(sed -n "/^   jitune $command\$/,/Example:/p" <<<"$manual")
  offered=$(completions "$command" --)
  for option in $(jitune "$command" --help | sed -n '/^Application/,/^$/p' | grep -oE '^ +(-., )?--[a-z-]+' | grep -oe '--.*'); do
    expect_contains "$section" "$option"
    expect_contains "$offered" " $option "
  done
done
mkdir some.folder
touch "some file.c"
expect_equal "$(completions run --plan le)" " learned "
expect_equal "$(completions dump --format =)" " text csv json "
expect_equal "$(completions dump --format = j)" " json "
expect_equal "$(completions run -I some)" " some.folder "
expect_equal "$(completions run --no-cache "some f")" " some file.c "
expect_equal "$(completions run x.c -- --no)" "  "
