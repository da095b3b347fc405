; An optimiser has hoisted a local's address out of the loop in which that local lives.
@format = constant [5 x i8] c"%lu\0A\00"
declare i32 @printf(ptr, ...)

define i32 @main() {
entry:
  %pair = alloca [2 x i64]
  %second = getelementptr i8, ptr %pair, i64 8
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%next, %loop]
  %sum = phi i64 [0, %entry], [%total, %loop]
  call void @llvm.lifetime.start.p0(ptr %pair)
  store i64 %i, ptr %second
  %same = getelementptr i8, ptr %pair, i64 8
  %read = load volatile i64, ptr %same
  call void @llvm.lifetime.end.p0(ptr %pair)
  %total = add i64 %sum, %read
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 100000000
  br i1 %more, label %loop, label %done
done:
  call i32 (ptr, ...) @printf(ptr @format, i64 %total)
  ret i32 0
}
