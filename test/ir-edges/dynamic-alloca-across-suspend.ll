; A variable-sized alloca that lives across a suspend keeps its contents. Stock 22 aborts.
;
; RUN: %fermata_cxx -O0 %s -o %t && %t
; RUN: %fermata_cxx -O2 %s -o %t && %t

target triple = "x86_64-pc-linux-gnu"

declare ptr @malloc(i64)
declare void @free(ptr)

define ptr @coroutine(i64 %count, ptr %out) presplitcoroutine noinline {
entry:
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
  %size = call i64 @llvm.coro.size.i64()
  %memory = call ptr @malloc(i64 %size)
  %frame = call ptr @llvm.coro.begin(token %id, ptr %memory)
  %array = alloca i32, i64 %count
  %last = getelementptr i32, ptr %array, i64 99
  store volatile i32 42, ptr %last
  %way = call i8 @llvm.coro.suspend(token none, i1 false)
  switch i8 %way, label %out.of.call [i8 0, label %resumed  i8 1, label %cleanup]
resumed:
  %kept = load volatile i32, ptr %last
  store i32 %kept, ptr %out
  br label %cleanup
cleanup:
  %block = call ptr @llvm.coro.free(token %id, ptr %frame)
  call void @free(ptr %block)
  br label %out.of.call
out.of.call:
  call void @llvm.coro.end(ptr null, i1 false, token none)
  ret ptr %frame
}

define void @scribble() noinline {
  %stack = alloca [4096 x i8]
  call void @llvm.memset(ptr %stack, i8 -1, i64 4096, i1 true)
  ret void
}

define i32 @main() {
  %out = alloca i32
  %handle = call ptr @coroutine(i64 100, ptr %out)
  call void @scribble()
  call void @llvm.coro.resume(ptr %handle)
  %kept = load i32, ptr %out
  %status = sub i32 %kept, 42
  ret i32 %status
}
