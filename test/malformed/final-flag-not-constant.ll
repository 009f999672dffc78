; The "final" argument of coro.suspend is not a constant.
;
; RUN: %expect_error %fermata_opt -passes='default<O0>' -disable-output %s | FileCheck %s
; RUN: %expect_error %fermata_opt -passes='default<O2>' -disable-output %s | FileCheck %s
; RUN: %expect_error %fermata_cxx -O0 -c %s -o %t.o | FileCheck %s
; RUN: %expect_error %fermata_cxx -O2 -c %s -o %t.o | FileCheck %s
;
; CHECK: error{{.*}}fermata cannot lower 'culprit'
; CHECK-SAME: llvm.coro.suspend needs a constant final flag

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
  %state = call i8 @llvm.coro.suspend(token none, i1 %flag)
  switch i8 %state, label %exit [i8 0, label %resume
                                 i8 1, label %cleanup]
resume:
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
