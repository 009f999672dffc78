; Two async functions call each other a million deep, which only tail calls survive. Each caller
; reads the size of a context from a constant, which must not be folded before it is final.
;
; RUN: %run_everywhere
; CHECK: sum 500000500000, sizes 32 32
;
; LLVM's own split leaves each id behind. Those functions are not coroutines any more.
; RUN: opt -passes='coro-early,cgscc(coro-split)' %s | %fermata_opt -passes='default<O0>' -S \
; RUN:   | FileCheck %s --check-prefix=SPLIT --implicit-check-not=@llvm.coro.
; SPLIT: @even.pointer = constant {{.*}} i32 32 }>
; SPLIT: @copy.pointer = constant {{.*}} i32 32 }>

; The header of a context: the caller's context, and the caller's continuation.
%header = type {ptr, ptr}
%pointer = type <{i32, i32}>

@even.pointer = constant %pointer <{i32 0, i32 16}>
@odd.pointer = constant %pointer <{i32 0, i32 16}>
@copy.pointer = constant %pointer <{i32 0, i32 0}>
@text = constant [22 x i8] c"sum %ld, sizes %d %d\0A\00"

declare i32 @printf(ptr, ...)
declare ptr @malloc(i64)
declare void @free(ptr)

define internal ptr @project(ptr %callee.context) {
  %context = load ptr, ptr %callee.context
  ret ptr %context
}

define internal swifttailcc void @transfer(ptr %target, ptr %context, i64 %n) {
  musttail call swifttailcc void %target(ptr swiftasync %context, i64 %n)
  ret void
}

define internal ptr @newContext(ptr %descriptor, ptr %caller, ptr %continuation) {
  %size.address = getelementptr %pointer, ptr %descriptor, i32 0, i32 1
  %size = load i32, ptr %size.address
  %bytes = zext i32 %size to i64
  %context = call ptr @malloc(i64 %bytes)
  %partial = insertvalue %header poison, ptr %caller, 0
  %whole = insertvalue %header %partial, ptr %continuation, 1
  store %header %whole, ptr %context
  ret ptr %context
}

define internal ptr @continuationOf(ptr %context) {
  %whole = load %header, ptr %context
  %continuation = extractvalue %header %whole, 1
  ret ptr %continuation
}

; n + odd(n - 1), or 0.
define swifttailcc void @even(ptr swiftasync %context, i64 %n) presplitcoroutine {
entry:
  %id = call token @llvm.coro.id.async(i32 16, i32 16, i32 0, ptr @even.pointer)
  %frame = call ptr @llvm.coro.begin(token %id, ptr null)
  %is.zero = icmp eq i64 %n, 0
  br i1 %is.zero, label %done, label %await
await:
  %resume = call ptr @llvm.coro.async.resume()
  %child = call ptr @newContext(ptr @odd.pointer, ptr %context, ptr %resume)
  %odd = call ptr @llvm.coro.prepare.async(ptr @odd)
  %less = sub i64 %n, 1
  %resumed = call {ptr, i64} (i32, ptr, ptr, ...) @llvm.coro.suspend.async.sl_p0i64s(i32 0, ptr %resume, ptr @project, ptr @transfer, ptr %odd, ptr %child, i64 %less)
  %spent = extractvalue {ptr, i64} %resumed, 0
  call void @free(ptr %spent)
  %rest = extractvalue {ptr, i64} %resumed, 1
  %sum = add i64 %n, %rest
  br label %done
done:
  %result = phi i64 [0, %entry], [%sum, %await]
  %back = call ptr @continuationOf(ptr %context)
  call void (ptr, i1, ...) @llvm.coro.end.async(ptr %frame, i1 false, ptr @transfer, ptr %back, ptr %context, i64 %result)
  unreachable
}

; n + even(n - 1), unmarked and with Swift's own projection.
define swifttailcc void @odd(ptr swiftasync %own, i64 %count) {
  %id = call token @llvm.coro.id.async(i32 16, i32 16, i32 0, ptr @odd.pointer)
  %frame = call ptr @llvm.coro.begin(token %id, ptr null)
  %next = add i64 %count, -1
  %here = call ptr @llvm.coro.async.resume()
  %inner = call ptr @newContext(ptr @even.pointer, ptr %own, ptr %here)
  %got = call {ptr, i64} (i32, ptr, ptr, ...) @llvm.coro.suspend.async.sl_p0i64s(i32 0, ptr %here, ptr @__swift_async_resume_project_context, ptr @transfer, ptr @even, ptr %inner, i64 %next)
  %below = extractvalue {ptr, i64} %got, 1
  %old = extractvalue {ptr, i64} %got, 0
  call void @free(ptr %old)
  %to = call ptr @continuationOf(ptr %own)
  %total = add i64 %below, %count
  call void (ptr, i1, ...) @llvm.coro.end.async(ptr %frame, i1 false, ptr @transfer, ptr %to, ptr %own, i64 %total)
  unreachable
}

define internal ptr @__swift_async_resume_project_context(ptr %callee.context) {
  %context = call ptr @project(ptr %callee.context)
  ret ptr %context
}

define swifttailcc void @report(ptr swiftasync %context, i64 %sum) {
  %size = load i32, ptr getelementptr (%pointer, ptr @even.pointer, i32 0, i32 1)
  %copy = load i32, ptr getelementptr (%pointer, ptr @copy.pointer, i32 0, i32 1)
  call i32 (ptr, ...) @printf(ptr @text, i64 %sum, i32 %size, i32 %copy)
  ret void
}

define i32 @main() {
  call void @llvm.coro.async.size.replace(ptr @copy.pointer, ptr @even.pointer)
  %context = call ptr @newContext(ptr @copy.pointer, ptr null, ptr @report)
  call swifttailcc void @even(ptr swiftasync %context, i64 1000000)
  ret i32 0
}
