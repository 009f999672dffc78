; A generator needs no tail call, so it compiles for targets that cannot make one.
;
; DEFINE: %{target} =
; DEFINE: %{build} = %fermata_opt -mtriple=%{target} -passes='default<O2>' %s -o %t.bc \
; DEFINE:   && llc %t.bc -o -
; REDEFINE: %{target} = thumbv6m-none-eabi
; RUN: %{build} | not grep slow
; REDEFINE: %{target} = mipsel-linux-gnu
; RUN: %{build} | not grep slow
; REDEFINE: %{target} = powerpc-linux-gnu
; RUN: %{build} | not grep slow
; REDEFINE: %{target} = aarch64-linux-gnu
; RUN: %{build} | grep slow

declare void @report(i32) cold
declare ptr @allocate(i32)

define ptr @generate(ptr %memory, ptr %source) presplitcoroutine {
entry:
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
  %frame = call ptr @llvm.coro.begin(token %id, ptr %memory)
  br label %wait
wait:
  %way = call i8 @llvm.coro.suspend(token none, i1 false)
  switch i8 %way, label %exit [i8 0, label %read
                               i8 1, label %exit]
read:
  %value = load i32, ptr %source
  %is.bad = icmp slt i32 %value, 0
  br i1 %is.bad, label %complain, label %wait, !prof !0
complain:
  call void @report(i32 %value)
  call void @report(i32 0)
  br label %wait
exit:
  call void @llvm.coro.end(ptr %frame, i1 false, token none)
  ret ptr %frame
}

; Its owner resumes it through a dispatcher, which stays a function.
define internal ptr @count(ptr %target) noinline presplitcoroutine {
entry:
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
  %size = call i32 @llvm.coro.size.i32()
  %memory = call ptr @allocate(i32 %size)
  %frame = call ptr @llvm.coro.begin(token %id, ptr %memory)
  br label %wait
wait:
  %first = call i8 @llvm.coro.suspend(token none, i1 false)
  switch i8 %first, label %exit [i8 0, label %one
                                 i8 1, label %exit]
one:
  store volatile i32 1, ptr %target
  %second = call i8 @llvm.coro.suspend(token none, i1 false)
  switch i8 %second, label %exit [i8 0, label %two
                                  i8 1, label %exit]
two:
  store volatile i32 2, ptr %target
  br label %wait
exit:
  call void @llvm.coro.end(ptr %frame, i1 false, token none)
  ret ptr %frame
}

define void @drive(ptr %target) {
  %frame = call ptr @count(ptr %target)
  call void @llvm.coro.resume(ptr %frame) noinline
  ret void
}

!0 = !{!"branch_weights", i32 1, i32 2000}
