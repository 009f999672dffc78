; The exception slot is read by field after the unwind coro.end, so it is not promotable.
; Expected: value=42 and exit status 0.
;
; RUN: %fermata_cxx -O0 %s -o %t && %t
; RUN: %fermata_cxx -O2 %s -o %t && %t

@_ZTIi = external constant ptr
@result = global i64 0
declare ptr @prototype(ptr)
declare i64 @malloc_usable_size(ptr)
declare i32 @__gxx_personality_v0(...)
declare ptr @__cxa_allocate_exception(i64)
declare void @__cxa_throw(ptr, ptr, ptr)
declare ptr @__cxa_begin_catch(ptr)
declare void @__cxa_end_catch()
define void @throw_value() noinline {
  %exception = call ptr @__cxa_allocate_exception(i64 4)
  store i32 42, ptr %exception
  call void @__cxa_throw(ptr %exception, ptr @_ZTIi, ptr null)
  unreachable
}
define void @release_block(ptr %block) noinline {
  %size = call i64 @malloc_usable_size(ptr %block)
  call void @llvm.memset.p0.i64(ptr %block, i8 -1, i64 %size, i1 true)
  call void @free(ptr %block)
  ret void
}
define weak void @use_value(i64 %value) { ret void }
define ptr @throw_when_resumed(ptr %buffer, i64 %a, i64 %b) presplitcoroutine personality ptr @__gxx_personality_v0 {
  %slot = alloca {ptr, i32}
  %id = call token @llvm.coro.id.retcon(i32 8, i32 8, ptr %buffer, ptr @prototype, ptr @malloc, ptr @release_block)
  %frame = call ptr @llvm.coro.begin(token %id, ptr null)
  store {ptr, i32} zeroinitializer, ptr %slot
  call void (...) @llvm.coro.suspend.retcon.isVoid()
  call void @use_value(i64 %a)
  call void @use_value(i64 %b)
  invoke void @throw_value() to label %done unwind label %cleanup
done:
  call void @llvm.coro.end(ptr %frame, i1 false, token none)
  unreachable
cleanup:
  %exception = landingpad {ptr, i32} cleanup
  store {ptr, i32} %exception, ptr %slot
  call void @llvm.coro.end(ptr %frame, i1 true, token none)
  %pointer = load ptr, ptr %slot
  %field = getelementptr inbounds {ptr, i32}, ptr %slot, i32 0, i32 1
  %selector = load i32, ptr %field
  %partial = insertvalue {ptr, i32} poison, ptr %pointer, 0
  %saved = insertvalue {ptr, i32} %partial, i32 %selector, 1
  resume {ptr, i32} %saved
}
define i32 @main() personality ptr @__gxx_personality_v0 {
  %buffer = alloca i64
  %ramp = call ptr @llvm.coro.prepare.retcon(ptr @throw_when_resumed)
  %continuation = call ptr %ramp(ptr %buffer, i64 1, i64 2)
  invoke ptr %continuation(ptr %buffer) to label %returned unwind label %caught
returned:
  ret i32 2
caught:
  %exception = landingpad {ptr, i32} catch ptr null
  %pointer = extractvalue {ptr, i32} %exception, 0
  %object = call ptr @__cxa_begin_catch(ptr %pointer)
  %narrow = load i32, ptr %object
  call void @__cxa_end_catch()
  %value = zext i32 %narrow to i64
  %status = call i32 @check_value(i64 %value)
  ret i32 %status
}
declare ptr @malloc(i64)
declare void @free(ptr)
declare i32 @printf(ptr, ...)
@format = constant [11 x i8] c"value=%ld\0A\00"
define i32 @check_value(i64 %value) {
  call i32 (ptr, ...) @printf(ptr @format, i64 %value)
  %differs = icmp ne i64 %value, 42
  %status = zext i1 %differs to i32
  ret i32 %status
}
