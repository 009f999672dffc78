; Tail calls pass arguments on the stack, pop their caller's, and may do either on one path only.
; A million rounds would overflow a stack that grows.
;
; RUN: %run_everywhere
; CHECK: sum 12000000

@count.pointer = constant <{i32, i32}> <{i32 0, i32 16}>
@text = constant [9 x i8] c"sum %ld\0A\00"
@sum = global i64 0

declare i32 @printf(ptr, ...)

define internal ptr @project(ptr %context) {
  ret ptr %context
}

define swifttailcc void @add(ptr swiftasync %context, ptr %back, i64, i64, i64, i64, i64, i64, i64 %a, i64 %b) noinline {
  %old = load i64, ptr @sum
  %both = add i64 %a, %b
  %new = add i64 %old, %both
  store i64 %new, ptr @sum
  musttail call swifttailcc void %back(ptr swiftasync %context)
  ret void
}

define swifttailcc void @finish(ptr swiftasync %context) noinline {
  %sum = load i64, ptr @sum
  call i32 (ptr, ...) @printf(ptr @text, i64 %sum)
  ret void
}

define internal swifttailcc void @callAdd(ptr %context, ptr %back) {
  musttail call swifttailcc void @add(ptr swiftasync %context, ptr %back, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 5, i64 7)
  ret void
}

define internal swifttailcc void @callFinish(ptr %context) {
  musttail call swifttailcc void @finish(ptr swiftasync %context)
  ret void
}

define swifttailcc void @count(ptr swiftasync %context, i64 %rounds) noinline {
entry:
  %id = call token @llvm.coro.id.async(i32 16, i32 16, i32 0, ptr @count.pointer)
  %frame = call ptr @llvm.coro.begin(token %id, ptr null)
  br label %test
test:
  %left = phi i64 [%rounds, %entry], [%less, %await]
  %is.done = icmp eq i64 %left, 0
  br i1 %is.done, label %done, label %await
await:
  %resume = call ptr @llvm.coro.async.resume()
  %resumed = call {ptr} (i32, ptr, ptr, ...) @llvm.coro.suspend.async.sl_p0s(i32 0, ptr %resume, ptr @project, ptr @callAdd, ptr %context, ptr %resume)
  %less = sub i64 %left, 1
  br label %test
done:
  call void (ptr, i1, ...) @llvm.coro.end.async(ptr %frame, i1 false, ptr @callFinish, ptr %context)
  unreachable
}

define i32 @main() {
  %context = alloca [64 x i8], align 16
  call swifttailcc void @count(ptr swiftasync %context, i64 1000000)
  ret i32 0
}
