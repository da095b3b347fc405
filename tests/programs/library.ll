; Functions that each need care when one of them is optimised alone.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

@counter = internal global i32 0
@same_counter = internal alias i32, ptr @counter
@unused = internal global i32 0
@primes = internal constant [3 x i32] [i32 2, i32 3, i32 5]
@overridable = weak constant i32 1
@absent = extern_weak global i32
@greeting = private constant [7 x i8] c"hello\0A\00"
@labels = internal constant [2 x ptr] [ptr blockaddress(@jumps, %one), ptr blockaddress(@jumps, %two)]

declare i32 @printf(ptr, ...)

define internal i32 @twice(i32 %x, i32 %ignored) {
  %slot = alloca i32
  store i32 %x, ptr %slot
  %copy = load i32, ptr %slot
  %sum = add i32 %copy, %x
  ret i32 %sum
}

define internal i32 @never_called() {
  ret i32 0
}

define i32 @folds() {
  %prime = load i32, ptr getelementptr (i32, ptr @primes, i64 2)
  %result = call i32 @twice(i32 %prime, i32 0)
  ret i32 %result
}

define i32 @through_alias() {
  store i32 1, ptr @counter
  store i32 2, ptr @same_counter
  %value = load i32, ptr @counter
  ret i32 %value
}

define weak i32 @weak_one() {
  ret i32 1
}

define i32 @keeps_weak() {
  %called = call i32 @weak_one()
  %loaded = load i32, ptr @overridable
  %missing = icmp eq ptr @absent, null
  %result = select i1 %missing, i32 %called, i32 %loaded
  ret i32 %result
}

define i32 @wide() "target-features"="+avx2" {
  ret i32 1
}

define i32 @keeps_wide() {
  %result = call i32 @wide()
  ret i32 %result
}

define i32 @makes_table(i32 %x) {
  switch i32 %x, label %done [i32 0, label %a  i32 1, label %b  i32 2, label %c  i32 3, label %d]
a:
  br label %done
b:
  br label %done
c:
  br label %done
d:
  br label %done
done:
  %result = phi i32 [7000, %a], [11, %b], [90000, %c], [5, %d], [1, %0]
  ret i32 %result
}

; Not the C library's.
define internal i32 @puts(ptr %text) noinline {
  ret i32 77
}

define void @greets() {
  call i32 (ptr, ...) @printf(ptr @greeting)
  ret void
}

define i32 @jumps(i64 %index) {
  %entry = getelementptr ptr, ptr @labels, i64 %index
  %label = load ptr, ptr %entry
  indirectbr ptr %label, [label %one, label %two]
one:
  ret i32 1
two:
  ret i32 2
}

define internal i32 @even(i32 %n) {
  %zero = icmp eq i32 %n, 0
  br i1 %zero, label %done, label %more
more:
  %less = sub i32 %n, 1
  %other = call i32 @odd(i32 %less)
  br label %done
done:
  %result = phi i32 [1, %0], [%other, %more]
  ret i32 %result
}

define i32 @odd(i32 %n) {
  %other = call i32 @even(i32 %n)
  %result = xor i32 %other, 1
  ret i32 %result
}
