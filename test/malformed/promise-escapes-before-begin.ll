; The address of the promise is retained before the frame exists, and the frame
; comes from a call that cannot move above that point.
;
; RUN: %expect_error %fermata_opt -passes='default<O2>' -disable-output %s | FileCheck %s
; RUN: %expect_error %fermata_cxx -O0 -c %s -o %t.o | FileCheck %s
;
; CHECK: error{{.*}}fermata cannot lower 'culprit'
; CHECK-SAME: the address of its promise escapes before llvm.coro.begin

target triple = "x86_64-pc-linux-gnu"

declare ptr @allocate_for(ptr)

define ptr @culprit() presplitcoroutine {
  %promise = alloca i32
  %id = call token @llvm.coro.id(i32 0, ptr %promise, ptr null, ptr null)
  %memory = call ptr @allocate_for(ptr %promise)
  %frame = call ptr @llvm.coro.begin(token %id, ptr %memory)
  call void @llvm.coro.end(ptr null, i1 false, token none)
  ret ptr %frame
}
