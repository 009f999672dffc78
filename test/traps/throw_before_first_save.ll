; An exception leaves the first resumption with no coro.end, so the coroutine is still at its
; first suspend. Its owner destroys it there, and must not run the cleanups of the second.
;
; RUN: %fermata_cxx -O2 -Wno-override-module %s -o %t && %t

@_ZTIi = external constant ptr
@cleaned = global i32 0
@throws = global i1 true

declare ptr @malloc(i64)
declare void @free(ptr)
declare ptr @__cxa_allocate_exception(i64)
declare void @__cxa_throw(ptr, ptr, ptr)
declare i32 @__gxx_personality_v0(...)

define void @work() noinline {
  %throws = load volatile i1, ptr @throws
  br i1 %throws, label %throw, label %return
throw:
  %exception = call ptr @__cxa_allocate_exception(i64 4)
  call void @__cxa_throw(ptr %exception, ptr @_ZTIi, ptr null)
  unreachable
return:
  ret void
}

define internal ptr @child() presplitcoroutine {
entry:
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
  %needs = call i1 @llvm.coro.alloc(token %id)
  br i1 %needs, label %allocate, label %begin
allocate:
  %size = call i64 @llvm.coro.size.i64()
  %block = call ptr @malloc(i64 %size)
  br label %begin
begin:
  %memory = phi ptr [null, %entry], [%block, %allocate]
  %frame = call ptr @llvm.coro.begin(token %id, ptr %memory)
  %first = call i8 @llvm.coro.suspend(token none, i1 false)
  switch i8 %first, label %exit [i8 0, label %run
                                 i8 1, label %cleanup]
run:
  call void @work()
  %second = call i8 @llvm.coro.suspend(token none, i1 false)
  switch i8 %second, label %exit [i8 0, label %late
                                  i8 1, label %late]
late:
  store volatile i32 1, ptr @cleaned
  br label %cleanup
cleanup:
  %owned = call ptr @llvm.coro.free(token %id, ptr %frame)
  call void @free(ptr %owned)
  br label %exit
exit:
  call void @llvm.coro.end(ptr %frame, i1 false, token none)
  ret ptr %frame
}

define i32 @main() personality ptr @__gxx_personality_v0 {
  %frame = call ptr @child()
  invoke void @llvm.coro.resume(ptr %frame) to label %destroy unwind label %caught
caught:
  %thrown = landingpad {ptr, i32} catch ptr null
  br label %destroy
destroy:
  call void @llvm.coro.destroy(ptr %frame)
  %cleaned = load volatile i32, ptr @cleaned
  ret i32 %cleaned
}
