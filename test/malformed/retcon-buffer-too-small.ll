; The buffer is too small for the frame, and also for a pointer to it.
;
; RUN: %expect_error %fermata_opt -passes='default<O0>' -disable-output %s | FileCheck %s
; RUN: %expect_error %fermata_opt -passes='default<O2>' -disable-output %s | FileCheck %s
; RUN: %expect_error %fermata_cxx -O0 -c %s -o %t.o | FileCheck %s
; RUN: %expect_error %fermata_cxx -O2 -c %s -o %t.o | FileCheck %s
;
; CHECK: error{{.*}}fermata cannot lower 'culprit'
; CHECK-SAME: its buffer of 4 bytes holds neither its frame nor a pointer

target triple = "x86_64-pc-linux-gnu"

declare ptr @prototype(ptr)
declare ptr @malloc(i64)
declare void @free(ptr)

define ptr @culprit(ptr %buffer, ptr %kept) {
  %id = call token @llvm.coro.id.retcon(i32 4, i32 4, ptr %buffer, ptr @prototype, ptr @malloc, ptr @free)
  %frame = call ptr @llvm.coro.begin(token %id, ptr null)
  call void (...) @llvm.coro.suspend.retcon.isVoid()
  store i8 0, ptr %kept
  call void @llvm.coro.end(ptr %frame, i1 false, token none)
  unreachable
}
