; What other compilers and debuggers rely on in a switched-resume frame.
;
; RUN: %fermata_opt -passes='default<O0>' -S %s | FileCheck %s --implicit-check-not=@llvm.coro
; RUN: %fermata_opt -passes=fermata -S %s | FileCheck %s --implicit-check-not=@llvm.coro
; RUN: opt -passes=coro-early %s | %fermata_opt -passes=fermata -S | FileCheck %s --check-prefix=EARLY

target triple = "x86_64-unknown-linux-gnu"

; The header comes first, then the promise at its own alignment.
; CHECK-LABEL: define ptr @f(
; CHECK:      store ptr @f.resume, ptr %memory
; CHECK-NEXT: [[SECOND:%.*]] = getelementptr inbounds i8, ptr %memory, i64 8
; CHECK-NEXT: store ptr @f.destroy, ptr [[SECOND]]
; CHECK:      [[PROMISE:%.*]] = getelementptr inbounds i8, ptr %memory, i64 32
; CHECK-NEXT: store i64 7, ptr [[PROMISE]]

; The frame is marked done before await_suspend, and the transfer is a tail call.
; CHECK-LABEL: define internal fastcc void @f.resume(
; CHECK-NOT:  noalias
; CHECK:      store ptr null, ptr %frame
; CHECK:      [[NEXT:%.*]] = call ptr @wrapper(
; CHECK-NEXT: [[WORD:%.*]] = load ptr, ptr [[NEXT]]
; CHECK-NEXT: [[RESUME:%.*]] = call ptr @llvm.strip.invariant.group.p0(ptr [[WORD]])
; CHECK-NEXT: musttail call fastcc void [[RESUME]](ptr [[NEXT]])
; CHECK-NEXT: ret void

; EARLY: define internal fastcc void @f.resume(
; EARLY: musttail call fastcc void
define ptr @f() presplitcoroutine {
entry:
  %promise = alloca i64, align 32
  %id = call token @llvm.coro.id(i32 32, ptr %promise, ptr null, ptr null)
  %size = call i64 @llvm.coro.size.i64()
  %memory = call ptr @allocate(i64 %size)
  %handle = call ptr @llvm.coro.begin(token %id, ptr %memory)
  store i64 7, ptr %promise
  %first = call i8 @llvm.coro.suspend(token none, i1 false)
  switch i8 %first, label %exit [i8 0, label %body
                                 i8 1, label %cleanup]
body:
  %save = call token @llvm.coro.save(ptr null)
  call void @llvm.coro.await.suspend.handle(ptr null, ptr %handle, ptr @wrapper)
  %last = call i8 @llvm.coro.suspend(token %save, i1 true)
  switch i8 %last, label %exit [i8 1, label %cleanup]
cleanup:
  %block = call ptr @llvm.coro.free(token %id, ptr %handle)
  call void @release(ptr %block)
  br label %exit
exit:
  call void @llvm.coro.end(ptr null, i1 false, token none)
  ret ptr %handle
}

; CHECK-LABEL: define i1 @drive(
; CHECK:      [[SLOT:%.*]] = getelementptr inbounds i8, ptr %other, i64 8
; CHECK-NEXT: [[WORD:%.*]] = load ptr, ptr [[SLOT]]
; CHECK-NEXT: [[DESTROY:%.*]] = call ptr @llvm.strip.invariant.group.p0(ptr [[WORD]])
; CHECK-NEXT: call fastcc void [[DESTROY]](ptr %other)
; CHECK-NEXT: [[FIRST:%.*]] = load ptr, ptr %handle
; CHECK-NEXT: icmp eq ptr [[FIRST]], null
define i1 @drive(ptr %handle, ptr %other) {
  call void @llvm.coro.destroy(ptr %other)
  %done = call i1 @llvm.coro.done(ptr %handle)
  ret i1 %done
}

declare ptr @wrapper(ptr, ptr)
declare ptr @allocate(i64)
declare void @release(ptr)
