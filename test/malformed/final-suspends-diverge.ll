; Two final suspends whose destroy edges lead to different blocks; they must lead to the same one.
;
; RUN: %expect_error %fermata_opt -passes='default<O0>' -disable-output %s | FileCheck %s
; RUN: %expect_error %fermata_opt -passes='default<O2>' -disable-output %s | FileCheck %s
; RUN: %expect_error %fermata_cxx -O0 -c %s -o %t.o | FileCheck %s
; RUN: %expect_error %fermata_cxx -O2 -c %s -o %t.o | FileCheck %s
;
; CHECK: error{{.*}}fermata cannot lower 'culprit'
; CHECK-SAME: llvm.coro.suspend is final twice, with destroy edges that lead to different blocks

target triple = "x86_64-pc-linux-gnu"

declare ptr @malloc(i64)
declare void @free(ptr)
declare void @use(ptr)

define ptr @culprit(i1 %flag, i32 %n) presplitcoroutine {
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
                                 i8 1, label %elsewhere]
trap:
  unreachable
elsewhere:
  call void @use(ptr null)
  br label %cleanup
cleanup:
  %block = call ptr @llvm.coro.free(token %id, ptr %frame)
  call void @free(ptr %block)
  br label %exit
exit:
  call void @llvm.coro.end(ptr %frame, i1 false, token none)
  ret ptr %frame
}
