; The address of one partial function's context slot is used in the next.
;
; RUN: %expect_error %fermata_opt -passes='default<O0>' -disable-output %s | FileCheck %s
; RUN: %expect_error %fermata_opt -passes='default<O2>' -disable-output %s | FileCheck %s
; RUN: %expect_error %fermata_cxx -O0 -c %s -o %t.o | FileCheck %s
; RUN: %expect_error %fermata_cxx -O2 -c %s -o %t.o | FileCheck %s
;
; CHECK: error{{.*}}fermata cannot lower 'culprit'
; CHECK-SAME: the result of llvm.swift.async.context.addr is live across a suspend

target triple = "x86_64-pc-linux-gnu"

@descriptor = constant <{i32, i32}> <{i32 0, i32 16}>

declare ptr @project(ptr)
declare swifttailcc void @wait(ptr)

define swifttailcc void @culprit(ptr swiftasync %context) {
  %id = call token @llvm.coro.id.async(i32 16, i32 16, i32 0, ptr @descriptor)
  %frame = call ptr @llvm.coro.begin(token %id, ptr null)
  %slot = call ptr @llvm.swift.async.context.addr()
  %resume = call ptr @llvm.coro.async.resume()
  call {ptr} (i32, ptr, ptr, ...) @llvm.coro.suspend.async.sl_p0s(i32 0, ptr %resume, ptr @project, ptr @wait, ptr %resume)
  store ptr null, ptr %slot
  call void (ptr, i1, ...) @llvm.coro.end.async(ptr %frame, i1 false)
  unreachable
}
