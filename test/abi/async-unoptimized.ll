; At -O0 each jump costs a store and a load of every live value. So straight code stays one block,
; and the functions that were inlined for their tail calls are gone.
;
; RUN: %fermata_opt -passes='default<O0>' -S %s \
; RUN:   | FileCheck %s --implicit-check-not='br label' --implicit-check-not=@transfer
;
; CHECK-LABEL: define {{.*}} @f(
; CHECK:       musttail call swifttailcc void @wait(
; CHECK-LABEL: define {{.*}} @f.resume.0(
; CHECK:       call void @use(

target triple = "x86_64-unknown-linux-gnu"

@f.pointer = constant <{i32, i32}> <{i32 0, i32 16}>

declare swifttailcc void @wait(ptr)
declare void @use(i64)

define internal ptr @project(ptr %context) {
  ret ptr %context
}

define internal swifttailcc void @transfer(ptr %next) {
  musttail call swifttailcc void @wait(ptr %next)
  ret void
}

define swifttailcc void @f(ptr swiftasync %context, i64 %value) {
  %id = call token @llvm.coro.id.async(i32 16, i32 16, i32 0, ptr @f.pointer)
  %frame = call ptr @llvm.coro.begin(token %id, ptr null)
  %next = call ptr @llvm.coro.async.resume()
  %resumed = call {ptr} (i32, ptr, ptr, ...) @llvm.coro.suspend.async.sl_p0s(i32 0, ptr %next, ptr @project, ptr @transfer, ptr %next)
  call void @use(i64 %value)
  call void (ptr, i1, ...) @llvm.coro.end.async(ptr %frame, i1 false)
  unreachable
}
