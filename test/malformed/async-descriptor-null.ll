; The async function pointer given to coro.id.async is null, not the address of a descriptor.
;
; RUN: %expect_error %fermata_opt -passes='default<O0>' -disable-output %s | FileCheck %s
; RUN: %expect_error %fermata_opt -passes='default<O2>' -disable-output %s | FileCheck %s
; RUN: %expect_error %fermata_cxx -O0 -c %s -o %t.o | FileCheck %s
; RUN: %expect_error %fermata_cxx -O2 -c %s -o %t.o | FileCheck %s
;
; CHECK: error{{.*}}fermata cannot lower 'culprit'
; CHECK-SAME: llvm.coro.id.async needs an async function pointer: a global with a context size

target triple = "x86_64-pc-linux-gnu"

declare void @use(i32)

define ptr @project(ptr %callee) {
  %caller = load ptr, ptr %callee
  ret ptr %caller
}

define swifttailcc void @dispatch(ptr %callee, ptr %resume, ptr %context) {
  tail call swifttailcc void %callee(ptr %resume, ptr %context)
  ret void
}

define swifttailcc void @culprit(ptr swiftasync %context, ptr %callee, i32 %n) presplitcoroutine {
entry:
  %id = call token @llvm.coro.id.async(i32 32, i32 16, i32 0, ptr null)
  %frame = call ptr @llvm.coro.begin(token %id, ptr null)
  %resume = call ptr @llvm.coro.async.resume()
  %result = call {ptr} (i32, ptr, ptr, ...) @llvm.coro.suspend.async.sl_p0s(i32 0, ptr %resume, ptr @project, ptr @dispatch, ptr %callee, ptr %resume, ptr %context)
  call void @use(i32 %n)
  call void (ptr, i1, ...) @llvm.coro.end.async(ptr %frame, i1 false)
  unreachable
}
