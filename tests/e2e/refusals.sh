#!/usr/bin/env bash
# Bad input gets status 125 and one message that names the file and the cause.
# shellcheck source=tests/support/e2e.sh
source "$(dirname "$0")/../support/e2e.sh"

# refuses FILE CAUSE [ARG...]
refuses() {
  local status=0
  jitune run "${@:3}" "$1" >/dev/null 2>message </dev/null || status=$?
  expect_equal "$status" 125
  expect_contains "$(<message)" "$1"
  expect_contains "$(<message)" "$2"
  expect_equal "$(grep -c '^jitune: ' message)" 1
  expect_contains "$(head -c 8 message)" "jitune: "
}

main_of() { printf 'define i32 @main() {\n%b\n}\n' "$1"; }

cat >good.c <<'EOF'
int printf(const char *, ...);
static const char *names[] = {"one", "two"};
__attribute__((noinline)) static int twice(int x) { return x > 9 ? x : 2 * x; }
int main(int argc, char **argv) { printf("%s %d\n", names[argc], twice(argc)); }
EOF
clang-22 -O2 -Xclang -disable-llvm-passes -emit-llvm -c good.c

refuses absent.ll "No such file"
mkdir folder.ll folder.c
refuses folder.ll "directory"
refuses folder.c "directory"
: >empty.ll
refuses empty.ll "main"
echo '@main = global i32 0' >variable.ll
refuses variable.ll "main"
echo 'define i32 @main( {' >syntax.ll
refuses syntax.ll "expected"
echo 'int main(void) { return }' >syntax.c
refuses syntax.c "expected expression"
head -c 600 good.bc >cut.bc
refuses cut.bc "cut or corrupt"
main_of '%a = add i32 %b, 1\n%b = add i32 %a, 1\nret i32 %a' >invalid.ll
refuses invalid.ll "invalid IR"
llvm-as-22 --disable-verify invalid.ll
refuses invalid.bc "invalid IR"
{ cat invalid.ll && printf '%s\n' '!llvm.module.flags = !{!0}' '!0 = !{i32 2, !"Debug Info Version", i32 3}'; } >debug.ll
refuses debug.ll "invalid IR"
{ echo 'target triple = "aarch64-unknown-linux-gnu"' && main_of 'ret i32 0'; } >arm.ll
refuses arm.ll aarch64
{ echo 'target datalayout = "E-p:32:32"' && main_of 'ret i32 0'; } >layout.ll
refuses layout.ll "data layout"
main_of 'call void @llvm.aarch64.hint(i32 0)\nret i32 0' >intrinsic.ll
refuses intrinsic.ll "llvm.aarch64.hint"
echo 'int nowhere(void); int main(void) { return nowhere(); }' >undefined.c
refuses undefined.c "'nowhere'"
echo 'extern int nowhere; int *p = &nowhere; int main(void) { return *p; }' >undefined_data.c
refuses undefined_data.c "'nowhere'"
echo 'int main(void) { __asm__("frobnicate"); }' >asm.c
refuses asm.c frobnicate
echo '__asm__("frobnicate"); int main(void) {}' >module_asm.c
refuses module_asm.c frobnicate
cp good.c again.c
refuses again.c "multiply defined" good.c
echo '[{"file": 1}]' >commands.json
refuses commands.json "entry 1"
clang-22 -c good.c
refuses good.o "machine code"
head -c 100 good.o >cut.o
refuses cut.o "lld" good.c

expect_refusal "-lnowhere" run -lnowhere good.bc
expect_refusal "--nonsense" run --nonsense good.bc
expect_refusal 0xzz run --plan 0xzz good.bc
expect_refusal nonsense run --plan passes=nonsense good.bc
expect_refusal "cut.bc: not a jitune model" run --model cut.bc good.bc
expect_refusal "cut.bc: not a jitune profile" run --profile cut.bc good.bc
expect_refusal "absent/stats.json" run --stats absent/stats.json good.bc

# The limits.
truncate -s 2G large.bc
refuses large.bc "limit of 1024 MiB"
echo 'char a[1500 << 20]; int main(int i, char **v) { return a[i]; }' >variables.c
refuses variables.c "limit of 1408 MiB"

# Damage anywhere, also in a body that is read while the program runs. It may leave a valid program,
# which then does whatever it says, so this one does nothing but return.
echo 'static int f(int x) { return x > 9 ? x : 2 * x; } int main(int n, char **v) { return f(n) & 0; }' |
  clang-22 -O2 -Xclang -disable-llvm-passes -emit-llvm -c -x c - -o pure.bc
size=$(stat -c %s pure.bc)
refused=0
RANDOM=1
for _ in $(seq "${FLIPS:-120}"); do
  cp pure.bc flipped.bc
  offset=$((RANDOM % size)) byte=$((RANDOM % 256))
  printf '%b' "\\$(printf %03o "$byte")" | dd of=flipped.bc bs=1 seek="$offset" conv=notrunc status=none
  status=0
  timeout 20 "$JITUNE" run --no-cache --backtrace flipped.bc 2>message || status=$?
  if ((status == 125)); then
    [[ $(head -n 1 message) == "jitune: flipped.bc"* ]] || fail "byte $offset as $byte: $(<message)"
    ((++refused))
  elif ((status > 123)); then
    grep -q "the program was killed" message || fail "byte $offset as $byte: status $status"
  fi
done
((refused > 30)) || fail "only $refused damaged files were refused"

# A fatal error in an optimising compilation leaves the function its code.
echo 'int count(int n) { int x = 0; while (n--) x += n & 1; return x; }
int main(void) { int x = 0; for (int i = 0; i < 30000; i++) x += count(1000); return x != 15000000; }' >loop.c
jitune run --record-profile loop.profile loop.c
jitune run --profile loop.profile --plan 'passes=function(loop(licm))' --stats stats.json loop.c
expect_json stats.json 'any(.failures[]; .function == "count" and (.cause | test("MemorySSA")))'
