; An unwinding coro.end frees the retcon frame before the arena is released.
;
; RUN: %fermata_cxx -O0 %s -o %t && %t
; RUN: %fermata_cxx -O2 %s -o %t && %t

@live_count = global i32 0
@count_at_release = global i32 -1
@_ZTIi = external constant ptr
define ptr @allocate_frame(i64 %size) {
  store i32 1, ptr @live_count
  %block = call ptr @malloc(i64 %size)
  ret ptr %block
}
define void @free_frame(ptr %block) {
  store i32 0, ptr @live_count
  call void @free(ptr %block)
  ret void
}
define void @release_arena() nounwind noinline {
  %count = load i32, ptr @live_count
  store i32 %count, ptr @count_at_release
  ret void
}
define void @throw_error(i64 %a, i64 %b) noinline {
  %exception = call ptr @__cxa_allocate_exception(i64 4)
  call void @__cxa_throw(ptr %exception, ptr @_ZTIi, ptr null)
  unreachable
}
define ptr @run_steps(ptr %buffer, i64 %a, i64 %b) presplitcoroutine noinline personality ptr @__gxx_personality_v0 {
  %id = call token @llvm.coro.id.retcon(i32 8, i32 8, ptr %buffer, ptr @prototype, ptr @allocate_frame, ptr @free_frame)
  %frame = call ptr @llvm.coro.begin(token %id, ptr null)
  call void (...) @llvm.coro.suspend.retcon.isVoid()
  invoke void @throw_error(i64 %a, i64 %b) to label %done unwind label %pad
done:
  call void @llvm.coro.end(ptr %frame, i1 false, token none)
  unreachable
pad:
  %exception = landingpad {ptr, i32} cleanup
  call void @llvm.coro.end(ptr %frame, i1 true, token none)
  call void @release_arena()
  resume {ptr, i32} %exception
}
define i32 @main() personality ptr @__gxx_personality_v0 {
  %buffer = alloca i64
  %resume = call ptr @run_steps(ptr %buffer, i64 1, i64 2)
  invoke ptr %resume(ptr %buffer) to label %returned unwind label %pad
returned:
  ret i32 2
pad:
  %exception = landingpad {ptr, i32} catch ptr null
  %count = load i32, ptr @count_at_release
  ret i32 %count
}
declare ptr @prototype(ptr)
declare ptr @malloc(i64)
declare void @free(ptr)
declare i32 @__gxx_personality_v0(...)
declare ptr @__cxa_allocate_exception(i64)
declare void @__cxa_throw(ptr, ptr, ptr)
