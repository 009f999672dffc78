; A caller that drives a small counter three times folds to three calls.
;
; RUN: %fermata_opt -passes='default<O2>' -S %s | FileCheck %s
;
; CHECK-LABEL: define void @prepared(
; CHECK-NEXT: call void @print(i32 4)
; CHECK-NEXT: call void @print(i32 5)
; CHECK-NEXT: call void @print(i32 6)
; CHECK-NEXT: ret void
;
; CHECK-LABEL: define void @direct(
; CHECK-NEXT: call void @print(i32 7)
; CHECK-NEXT: call void @print(i32 8)
; CHECK-NEXT: ret void

target triple = "x86_64-pc-linux-gnu"

declare ptr @prototype(ptr, i1 zeroext)
declare ptr @malloc(i64)
declare void @free(ptr)
declare void @print(i32)

define void @prepared() {
  %buffer = alloca i64
  %ramp = call ptr @llvm.coro.prepare.retcon(ptr @count)
  %first = call ptr %ramp(ptr %buffer, i32 4)
  %second = call ptr %first(ptr %buffer, i1 zeroext false)
  %third = call ptr %second(ptr %buffer, i1 zeroext false)
  call ptr %third(ptr %buffer, i1 zeroext true)
  ret void
}

define void @direct() {
  %buffer = alloca i64
  %first = call ptr @count(ptr %buffer, i32 7)
  %second = call ptr %first(ptr %buffer, i1 zeroext false)
  call ptr %second(ptr %buffer, i1 zeroext true)
  ret void
}

define internal ptr @count(ptr %buffer, i32 %from) {
entry:
  %id = call token @llvm.coro.id.retcon(i32 8, i32 8, ptr %buffer, ptr @prototype, ptr @malloc, ptr @free)
  %frame = call ptr @llvm.coro.begin(token %id, ptr null)
  br label %again
again:
  %n = phi i32 [%from, %entry], [%next, %again]
  call void @print(i32 %n)
  %stop = call i1 (...) @llvm.coro.suspend.retcon.i1()
  %next = add i32 %n, 1
  br i1 %stop, label %done, label %again
done:
  call void @llvm.coro.end(ptr %frame, i1 false, token none)
  unreachable
}
