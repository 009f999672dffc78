; Values go both ways, and a frame that outgrows its buffer is allocated once and freed at
; either kind of coro.end. A freed block is overwritten, so that a late reload shows.
;
; RUN: %run_everywhere
;
; CHECK:      allocated 16
; CHECK-NEXT: yielded 100
; CHECK-NEXT: yielded 101
; CHECK-NEXT: yielded 121
; CHECK-NEXT: freed 16
; CHECK-NEXT: finished 1
; CHECK-NEXT: allocated 16
; CHECK-NEXT: freed 16
; CHECK-NEXT: unwinding 200
; CHECK-NEXT: caught

@allocated = constant [15 x i8] c"allocated %ld\0A\00"
@freed = constant [11 x i8] c"freed %ld\0A\00"
@yielded = constant [13 x i8] c"yielded %ld\0A\00"
@finished = constant [14 x i8] c"finished %ld\0A\00"
@unwinding = constant [15 x i8] c"unwinding %ld\0A\00"
@caught = constant [8 x i8] c"caught\0A\00"
@block = global [8 x i64] zeroinitializer, align 16
@size = global i64 0
@_ZTIi = external constant ptr

declare i32 @printf(ptr, ...)
declare i32 @__gxx_personality_v0(...)
declare ptr @__cxa_allocate_exception(i64)
declare void @__cxa_throw(ptr, ptr, ptr)
declare {ptr, i64} @prototype(ptr, i64)

define ptr @allocate(i64 %size) {
  call i32 (ptr, ...) @printf(ptr @allocated, i64 %size)
  store i64 %size, ptr @size
  ret ptr @block
}

define void @release(ptr %block) {
  %size = load i64, ptr @size
  call i32 (ptr, ...) @printf(ptr @freed, i64 %size)
  call void @llvm.memset(ptr %block, i8 -1, i64 %size, i1 true)
  ret void
}

; Yields its running sum. Zero ends it, and a negative term throws.
define {ptr, i64} @sum(ptr %buffer, i64 %start) personality ptr @__gxx_personality_v0 {
entry:
  %id = call token @llvm.coro.id.retcon(i32 8, i32 8, ptr %buffer, ptr @prototype, ptr @allocate, ptr @release)
  %frame = call ptr @llvm.coro.begin(token %id, ptr null)
  br label %again
again:
  %total = phi i64 [%start, %entry], [%next, %add]
  %term = call i64 (...) @llvm.coro.suspend.retcon.i64(i64 %total)
  %fails = icmp slt i64 %term, 0
  br i1 %fails, label %throw, label %add
add:
  %next = add i64 %total, %term
  %ends = icmp eq i64 %term, 0
  br i1 %ends, label %done, label %again
done:
  call void @llvm.coro.end(ptr %frame, i1 false, token none)
  unreachable
throw:
  %exception = call ptr @__cxa_allocate_exception(i64 4)
  invoke void @__cxa_throw(ptr %exception, ptr @_ZTIi, ptr null) to label %done unwind label %pad
pad:
  %thrown = landingpad {ptr, i32} cleanup
  call void @llvm.coro.end(ptr %frame, i1 true, token none)
  call i32 (ptr, ...) @printf(ptr @unwinding, i64 %start)
  resume {ptr, i32} %thrown
}

define {ptr, i64} @step({ptr, i64} %last, ptr %buffer, i64 %term) {
  %value = extractvalue {ptr, i64} %last, 1
  call i32 (ptr, ...) @printf(ptr @yielded, i64 %value)
  %continuation = extractvalue {ptr, i64} %last, 0
  %next = call {ptr, i64} %continuation(ptr %buffer, i64 %term)
  ret {ptr, i64} %next
}

define i32 @main() personality ptr @__gxx_personality_v0 {
  %buffer = alloca i64, align 8
  %ramp = call ptr @llvm.coro.prepare.retcon(ptr @sum)
  %a = call {ptr, i64} %ramp(ptr %buffer, i64 100)
  %b = call {ptr, i64} @step({ptr, i64} %a, ptr %buffer, i64 1)
  %c = call {ptr, i64} @step({ptr, i64} %b, ptr %buffer, i64 20)
  %d = call {ptr, i64} @step({ptr, i64} %c, ptr %buffer, i64 0)
  %none = extractvalue {ptr, i64} %d, 0
  %is.done = icmp eq ptr %none, null
  %flag = zext i1 %is.done to i64
  call i32 (ptr, ...) @printf(ptr @finished, i64 %flag)

  %e = call {ptr, i64} %ramp(ptr %buffer, i64 200)
  %continuation = extractvalue {ptr, i64} %e, 0
  invoke {ptr, i64} %continuation(ptr %buffer, i64 -1) to label %wrong unwind label %pad
wrong:
  ret i32 1
pad:
  landingpad {ptr, i32} catch ptr null
  call i32 (ptr, ...) @printf(ptr @caught)
  ret i32 0
}
