; Two final suspends with the same successors are valid and must be lowered. Stock 22 aborts at O0.
;
; RUN: %fermata_opt -passes='default<O0>' -S %s | FileCheck %s --implicit-check-not='call {{.*}}@llvm.coro.' --implicit-check-not=presplitcoroutine
; RUN: %fermata_cxx -O0 %s -o %t && %t
; RUN: %fermata_opt -passes='default<O2>' -S %s | FileCheck %s --implicit-check-not='call {{.*}}@llvm.coro.' --implicit-check-not=presplitcoroutine
; RUN: %fermata_cxx -O2 %s -o %t && %t
;
; CHECK: define {{.*}}@f(

target triple = "x86_64-pc-linux-gnu"

declare ptr @malloc(i64)
declare void @free(ptr)
declare void @use(ptr)

define ptr @f(i1 %flag, i32 %n) presplitcoroutine {
entry:
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
  %size = call i64 @llvm.coro.size.i64()
  %memory = call ptr @malloc(i64 %size)
  %frame = call ptr @llvm.coro.begin(token %id, ptr %memory)
  br i1 %flag, label %first, label %second
first:
  %state = call i8 @llvm.coro.suspend(token none, i1 true)
  switch i8 %state, label %exit [i8 0, label %trap
                                 i8 1, label %cleanup]
second:
  %other = call i8 @llvm.coro.suspend(token none, i1 true)
  switch i8 %other, label %exit [i8 0, label %trap
                                 i8 1, label %cleanup]
trap:
  unreachable
cleanup:
  %block = call ptr @llvm.coro.free(token %id, ptr %frame)
  call void @free(ptr %block)
  br label %exit
exit:
  call void @llvm.coro.end(ptr %frame, i1 false, token none)
  ret ptr %frame
}

; The coroutine is done at either suspend, and can be destroyed there.
define i32 @main() {
  %first = call ptr @f(i1 true, i32 0)
  %second = call ptr @f(i1 false, i32 0)
  %first.done = call i1 @llvm.coro.done(ptr %first)
  %second.done = call i1 @llvm.coro.done(ptr %second)
  call void @llvm.coro.destroy(ptr %first)
  call void @llvm.coro.destroy(ptr %second)
  %both = and i1 %first.done, %second.done
  %status = select i1 %both, i32 0, i32 1
  ret i32 %status
}
