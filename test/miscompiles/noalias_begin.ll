; The caller writes the promise while the coroutine is suspended, and the coroutine reads it when
; it is resumed. coro.begin is marked noalias, as in every example of Coroutines.rst.
; main returns 0 if the coroutine saw 42.
;
; RUN: %fermata_cxx -O2 -Wno-override-module %s -o %t && %t

@seen = global i32 0

define ptr @receive() noinline presplitcoroutine {
entry:
  %promise = alloca i32, align 4
  %id = call token @llvm.coro.id(i32 0, ptr %promise, ptr null, ptr null)
  %size = call i64 @llvm.coro.size.i64()
  %alloc = call ptr @malloc(i64 %size)
  %hdl = call noalias ptr @llvm.coro.begin(token %id, ptr %alloc)
  store i32 1, ptr %promise
  %way = call i8 @llvm.coro.suspend(token none, i1 false)
  switch i8 %way, label %suspend [i8 0, label %resume
                                  i8 1, label %cleanup]
resume:
  %sent = load i32, ptr %promise
  store i32 %sent, ptr @seen
  br label %cleanup
cleanup:
  %mem = call ptr @llvm.coro.free(token %id, ptr %hdl)
  call void @free(ptr %mem)
  br label %suspend
suspend:
  call void @llvm.coro.end(ptr %hdl, i1 false, token none)
  ret ptr %hdl
}

define i32 @main() {
  %hdl = call ptr @receive()
  %promise = call ptr @llvm.coro.promise(ptr %hdl, i32 4, i1 false)
  store i32 42, ptr %promise
  call void @llvm.coro.resume(ptr %hdl)
  %seen = load i32, ptr @seen
  %wrong = icmp ne i32 %seen, 42
  %status = zext i1 %wrong to i32
  ret i32 %status
}

declare ptr @malloc(i64)
declare void @free(ptr)
