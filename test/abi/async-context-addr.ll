; Each partial function asks for the address of its own context slot, also where the projection
; does, and leaves by a jump.
;
; DEFINE: %{lower} = %fermata_opt -S %s
; RUN: %{lower} -mtriple=x86_64-apple-macosx -passes='default<O2>' -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: llc < %t.ll | FileCheck %s --check-prefix=X64
; RUN: %{lower} -mtriple=x86_64-apple-macosx -passes='default<O0>' | llc -O0 | FileCheck %s --check-prefix=X64
; RUN: %{lower} -mtriple=i386-apple-macosx -passes='default<O2>' | llc | FileCheck %s --check-prefix=X86
; RUN: %{lower} -mtriple=arm64-apple-macosx -passes='default<O2>' | llc | FileCheck %s --check-prefix=ARM
;
; CHECK-LABEL: define swifttailcc void @f(
; CHECK:       [[SLOT:%[^ ]+]] = {{.*}}@llvm.swift.async.context.addr()
; CHECK-NOT:   store ptr [[SLOT]]
; CHECK:       store ptr null, ptr [[SLOT]]
; CHECK:       musttail call swifttailcc void @wait(ptr {{.*}}@fTQ0_)
; CHECK-LABEL: define internal swifttailcc void @fTQ0_(ptr {{.*}}swiftasync {{.*}}, ptr {{.*}}swiftself
; CHECK:       [[OUTER:%[^ ]+]] = {{.*}}@llvm.swift.async.context.addr()
; CHECK:       store ptr {{.*}}, ptr [[OUTER]]
; CHECK:       [[INNER:%[^ ]+]] = {{.*}}@llvm.swift.async.context.addr()
; CHECK:       store ptr {{.*}}, ptr [[INNER]]
;
; X64-LABEL: _f:
; X64:       btsq $60, %rbp
; X64:       jmp _wait
; X64-LABEL: _fTQ0_:
; X64:       btsq $60, %rbp
; X64:       jmp _wait
;
; X86-LABEL: _f:
; X86:       jmp _wait
; X86-LABEL: _fTQ0_:
; X86:       jmp _wait
;
; ARM-LABEL: _f:
; ARM:       stur {{.*}}, [x29, #-8]
; ARM:       b _wait
; ARM-LABEL: _fTQ0_:
; ARM:       stur {{.*}}, [x29, #-8]
; ARM:       b _wait

@f.pointer = constant <{i32, i32}> <{i32 0, i32 16}>

declare swifttailcc void @wait(ptr)

define linkonce_odr hidden ptr @__swift_async_resume_project_context(ptr %callee.context) {
  %context = load ptr, ptr %callee.context
  %slot = call ptr @llvm.swift.async.context.addr()
  store ptr %context, ptr %slot
  ret ptr %context
}

define internal swifttailcc void @transfer(ptr %next) {
  musttail call swifttailcc void @wait(ptr %next)
  ret void
}

define swifttailcc void @f(ptr swiftasync %context) "frame-pointer"="all" {
  %id = call token @llvm.coro.id.async(i32 16, i32 16, i32 0, ptr @f.pointer)
  %frame = call ptr @llvm.coro.begin(token %id, ptr null)
  %before = call ptr @llvm.swift.async.context.addr()
  store ptr null, ptr %before
  %resume = call ptr @llvm.coro.async.resume()
  %resumed = call {ptr, ptr} (i32, ptr, ptr, ...) @llvm.coro.suspend.async.sl_p0p0s(i32 256, ptr %resume, ptr @__swift_async_resume_project_context, ptr @transfer, ptr %resume)
  %self = extractvalue {ptr, ptr} %resumed, 1
  %after = call ptr @llvm.swift.async.context.addr()
  store ptr %self, ptr %after
  call void (ptr, i1, ...) @llvm.coro.end.async(ptr %frame, i1 false, ptr @transfer, ptr null)
  unreachable
}
