; Swift passes an `inout` argument as noalias. But the call is a tail call, and runs the caller's
; continuation too, which uses the same memory. Once both are inlined, the callee's store must stay.
;
; RUN: %run_everywhere
; RUN: %fermata_opt -passes='default<O2>' %s | opt -O2 | lli | FileCheck %s
; CHECK: value 2

@caller.pointer = constant <{i32, i32}> <{i32 0, i32 16}>
@callee.pointer = constant <{i32, i32}> <{i32 0, i32 16}>
@text = constant [11 x i8] c"value %ld\0A\00"

declare i32 @printf(ptr, ...)

define void @show(ptr %address) noinline nounwind {
  %value = load i64, ptr %address
  call i32 (ptr, ...) @printf(ptr @text, i64 %value)
  ret void
}

define internal ptr @project(ptr %context) {
  ret ptr %context
}

define internal swifttailcc void @enter(ptr %target, ptr %context, ptr %back, ptr %inout) {
  musttail call swifttailcc void %target(ptr swiftasync %context, ptr %back, ptr noalias captures(none) %inout)
  ret void
}

define internal swifttailcc void @leave(ptr %back, ptr %context) {
  musttail call swifttailcc void %back(ptr swiftasync %context)
  ret void
}

define swifttailcc void @callee(ptr swiftasync %context, ptr %back, ptr noalias captures(none) %inout) {
  %id = call token @llvm.coro.id.async(i32 16, i32 16, i32 0, ptr @callee.pointer)
  %frame = call ptr @llvm.coro.begin(token %id, ptr null)
  store i64 2, ptr %inout
  call void (ptr, i1, ...) @llvm.coro.end.async(ptr %frame, i1 false, ptr @leave, ptr %back, ptr %context)
  unreachable
}

define swifttailcc void @caller(ptr swiftasync %context) {
  %local = alloca i64
  %id = call token @llvm.coro.id.async(i32 16, i32 16, i32 0, ptr @caller.pointer)
  %frame = call ptr @llvm.coro.begin(token %id, ptr null)
  store i64 1, ptr %local
  %resume = call ptr @llvm.coro.async.resume()
  %resumed = call {ptr} (i32, ptr, ptr, ...) @llvm.coro.suspend.async.sl_p0s(i32 0, ptr %resume, ptr @project, ptr @enter, ptr @callee, ptr %context, ptr %resume, ptr %local)
  call void @show(ptr %local)
  store i64 3, ptr %local
  call void (ptr, i1, ...) @llvm.coro.end.async(ptr %frame, i1 false)
  unreachable
}

define i32 @main() {
  %context = alloca [32 x i8], align 16
  store volatile [32 x i8] zeroinitializer, ptr %context
  call swifttailcc void @caller(ptr swiftasync %context) noinline
  ret i32 0
}
