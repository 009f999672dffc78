; Swift's resumed code loads its context again, after the projection has. One load serves both,
; unless something may write in between.
;
; RUN: %fermata_opt -passes='default<O2>' -S %s | FileCheck %s
;
; CHECK-LABEL: define {{.*}} @f.resume.1(
; CHECK:       store ptr null
; CHECK-NEXT:  [[AGAIN:%[^ ]+]] = load ptr, ptr %0
; CHECK-NEXT:  call void @use(ptr [[AGAIN]])
;
; CHECK-LABEL: define {{.*}} @f.resume.0(
; CHECK:       [[CONTEXT:%[^ ]+]] = load ptr, ptr %0
; CHECK-NOT:   load ptr, ptr %0
; CHECK:       call void @use(ptr {{.*}}[[CONTEXT]])

@f.pointer = constant <{i32, i32}> <{i32 0, i32 16}>

declare swifttailcc void @wait(ptr)
declare void @use(ptr)

define internal ptr @project(ptr %callee.context) {
  %context = load ptr, ptr %callee.context
  %slot = call ptr @llvm.swift.async.context.addr()
  store ptr %context, ptr %slot
  ret ptr %context
}

define internal swifttailcc void @transfer(ptr %next) {
  musttail call swifttailcc void @wait(ptr %next)
  ret void
}

define swifttailcc void @f(ptr swiftasync %context, ptr %anywhere) {
  %id = call token @llvm.coro.id.async(i32 16, i32 16, i32 0, ptr @f.pointer)
  %frame = call ptr @llvm.coro.begin(token %id, ptr null)
  %first = call ptr @llvm.coro.async.resume()
  %a = call {ptr} (i32, ptr, ptr, ...) @llvm.coro.suspend.async.sl_p0s(i32 0, ptr %first, ptr @project, ptr @transfer, ptr %first)
  %a.callee = extractvalue {ptr} %a, 0
  %a.context = load ptr, ptr %a.callee
  call void @use(ptr %a.context)
  %second = call ptr @llvm.coro.async.resume()
  %b = call {ptr} (i32, ptr, ptr, ...) @llvm.coro.suspend.async.sl_p0s(i32 0, ptr %second, ptr @project, ptr @transfer, ptr %second)
  %b.callee = extractvalue {ptr} %b, 0
  store ptr null, ptr %anywhere
  %b.context = load ptr, ptr %b.callee
  call void @use(ptr %b.context)
  call void (ptr, i1, ...) @llvm.coro.end.async(ptr %frame, i1 false)
  unreachable
}
