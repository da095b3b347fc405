#!/usr/bin/env bash
# Every scalar operation at every width, compiled without LLVM's back end, agrees with clang on
# pairs of awkward numbers.
# shellcheck source=tests/support/e2e.sh
source "$(dirname "$0")/../support/e2e.sh"

count=0
# check TYPE RESULT_TYPE INSTRUCTION...: the instructions make %r from %a and %b, and from %safe and
# %amount, which are %b made fit to divide and to shift by.
check() {
  local type=$1 result=$2 bits=${1#i}
  echo "define i64 @case$((count++))(i64 %x, i64 %y) {"
  case $type in
  i64) echo "%a = add i64 %x, 0 %b = add i64 %y, 0" ;;
  i*) echo "%a = trunc i64 %x to $type %b = trunc i64 %y to $type" ;;
  double) echo "%a = bitcast i64 %x to double %b = bitcast i64 %y to double" ;;
  float) echo "%wa = bitcast i64 %x to double %wb = bitcast i64 %y to double
    %a = fptrunc double %wa to float %b = fptrunc double %wb to float" ;;
  esac
  [[ $type != i* || $type == i1 ]] ||
    echo "%even = and $type %b, -2 %safe = or $type %even, 2 %amount = and $type %b, $((bits - 1))"
  echo "${@:3}"
  case $result in
  i64) echo "ret i64 %r" ;;
  i*) echo "%out = zext $result %r to i64 ret i64 %out" ;;
  *) # which NaN an operation gives is not defined
    echo "%nan = fcmp uno $result %r, %r %plain = select i1 %nan, $result 0.5, $result %r"
    [[ $result == float ]] && echo "%bits = bitcast float %plain to i32 %out = zext i32 %bits to i64"
    [[ $result == double ]] && echo "%out = bitcast double %plain to i64"
    echo "ret i64 %out"
    ;;
  esac
  echo "}"
}

integer_cases() {
  local t=$1 op
  for op in add sub mul and or xor; do
    check "$t" "$t" "%r = $op $t %a, %b"
    check "$t" "$t" "%r = $op $t %a, -1"
  done
  for op in eq ne ult ule ugt uge; do check "$t" i1 "%r = icmp $op $t %a, %b"; done
  [[ $t == i64 ]] || for op in zext sext; do check "$t" i64 "%r = $op $t %a to i64"; done
  for op in sitofp uitofp; do check "$t" double "%r = $op $t %a to double"; done
  check "$t" "$t" "%p = alloca $t store $t %a, ptr %p %r = load $t, ptr %p"
  [[ $t != i1 ]] || return 0
  for op in slt sle sgt sge; do
    check "$t" i1 "%r = icmp $op $t %a, %b"
    check "$t" "$t" "%c = icmp $op $t %a, -100 %r = select i1 %c, $t %a, $t %b"
  done
  for op in udiv sdiv urem srem; do check "$t" "$t" "%r = $op $t %a, %safe"; done
  for op in shl lshr ashr; do
    check "$t" "$t" "%r = $op $t %a, %amount"
    check "$t" "$t" "%r = $op $t %a, 3"
  done
  for op in umin umax smin smax; do check "$t" "$t" "%r = call $t @llvm.$op.$t($t %a, $t %b)"; done
  for op in abs ctlz cttz; do check "$t" "$t" "%r = call $t @llvm.$op.$t($t %a, i1 false)"; done
  for op in fshl fshr; do check "$t" "$t" "%r = call $t @llvm.$op.$t($t %a, $t %safe, $t %b)"; done
  check "$t" "$t" "%r = call $t @llvm.ctpop.$t($t %a)"
  [[ $t == i8 ]] || check "$t" "$t" "%r = call $t @llvm.bswap.$t($t %a)"
  check "$t" i64 "%p = getelementptr {i8, [3 x i16]}, ptr null, $t %a, i32 1, $t %b %r = ptrtoint ptr %p to i64"
  check "$t" i8 "br label %from from: switch $t %a, label %other [$t -128, label %one $t -2, label %one
    $t -1, label %two $t 0, label %one $t 1, label %two $t 2, label %two $t 100, label %one $t 127, label %two]
    one: br label %other two: br label %other other: %r = phi i8 [0, %from], [1, %one], [2, %two]"
}

float_cases() {
  local t=$1 suffix=$2 op
  for op in fadd fsub fmul fdiv frem; do check "$t" "$t" "%r = $op $t %a, %b"; done
  for op in oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une; do check "$t" i1 "%r = fcmp $op $t %a, %b"; done
  for op in fabs sqrt floor ceil trunc rint; do check "$t" "$t" "%r = call $t @llvm.$op.$suffix($t %a)"; done
  check "$t" "$t" "%r = fneg $t %a"
  check "$t" "$t" "%r = call $t @llvm.fmuladd.$suffix($t %a, $t %b, $t %a)"
  for op in "fptosi 8" "fptosi 32" "fptosi 64" "fptoui 32" "fptoui 64"; do
    check "$t" "i${op#* }" "%size = call $t @llvm.fabs.$suffix($t %a) %fits = fcmp olt $t %size, 100.0
      %v = select i1 %fits, $t %size, $t 3.5 %r = ${op% *} $t %v to i${op#* }"
  done
}

{
  for type in i1 i8 i16 i32 i64; do integer_cases $type; done
  float_cases float f32
  float_cases double f64
  for bit in 0 1 2 3 4 5 6 7 8 9; do
    check double i1 "%r = call i1 @llvm.is.fpclass.f64(double %a, i32 $((1 << bit)))"
  done
  echo "@count = constant i32 $count @cases = constant [$count x ptr] [$(seq -s, -f 'ptr @case%g' 0 $((count - 1)))]"
} >cases.ll

cat >main.c <<'END'
#include <stdint.h>
#include <stdio.h>
extern const int count;
extern uint64_t (*const cases[])(uint64_t, uint64_t);
static const uint64_t numbers[] = {
    0, 1, 2, 3, 100, 127, 128, 255, 0x7fff, 0x8000, 0x7fffffff, 0x80000000, 0xffffffff, -1, -2, -128,
    INT64_MAX, INT64_MIN, 0x123456789abcdef1, 0xfedcba9876543210, 0x3ff0000000000000,
    0xc004000000000000, 0x4045600000000001, 0x7ff0000000000000, 0xfff0000000000000, 0x7ff0000000000001};
int main(void) {
  for (int c = 0; c < count; c++) {
    uint64_t hash = 0;
    for (size_t a = 0; a < sizeof numbers / sizeof *numbers; a++)
      for (size_t b = 0; b < sizeof numbers / sizeof *numbers; b++)
        hash = (hash ^ hash >> 29) * 0x9e3779b97f4a7c15 + cases[c](numbers[a], numbers[b]);
    printf("case%d %lx\n", c, hash);
  }
}
END
clang-22 -w -O1 main.c cases.ll -lm -o native
jitune run --plan O0 --stats stats.json main.c cases.ll >actual
./native | diff - actual
expect_equal "$(jq '[.compilations[] | select(.direct)] | length' stats.json)" $((count + 1))
