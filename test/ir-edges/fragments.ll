; Shapes that no front end emits, but hand-written IR has. None may leave an intrinsic behind.
;
; DEFINE: %{check} = FileCheck %s --implicit-check-not=@llvm.coro.
; RUN: %fermata_opt -passes='default<O0>' -S %s | %{check}
; RUN: %fermata_opt -passes='default<O2>' -S %s | %{check}

target triple = "x86_64-pc-linux-gnu"

declare void @keep(ptr)

; An alloca after coro.begin, a save without a suspend, and a return without coro.end.
; CHECK-LABEL: define {{.*}}@loose(
; CHECK-LABEL: define {{.*}}@loose.resume(
; CHECK: call void @keep(
; CHECK: ret void
define ptr @loose(ptr %memory) presplitcoroutine {
entry:
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
  %frame = call ptr @llvm.coro.begin(token %id, ptr %memory)
  %late = alloca i64
  call void @keep(ptr %late)
  %way = call i8 @llvm.coro.suspend(token none, i1 false)
  switch i8 %way, label %leave [i8 0, label %resumed]
resumed:
  %stray = call token @llvm.coro.save(ptr null)
  call void @keep(ptr %late)
  br label %leave
leave:
  ret ptr %frame
}

; Only its own coro.id refers to it, so it is in no call graph.
define internal void @unused(ptr %memory) presplitcoroutine {
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr @unused, ptr null)
  %frame = call ptr @llvm.coro.begin(token %id, ptr %memory)
  call i8 @llvm.coro.suspend(token none, i1 false)
  call void @llvm.coro.end(ptr null, i1 false, token none)
  ret void
}
