; A local of the frame keeps one address, whatever is done with that address
; before llvm.coro.begin. Each coroutine writes 42 through an early form of the
; address after its suspend, and then reads the local.
;
; RUN: %fermata_cxx -O0 %s -o %t && %t
; RUN: %fermata_cxx -O2 %s -o %t && %t
; RUN: valgrind -q --error-exitcode=1 --leak-check=full %t

target triple = "x86_64-pc-linux-gnu"

declare noalias ptr @malloc(i64)
declare void @free(ptr)

@retained = global ptr null
@sum = global i32 0

define void @retain(ptr %address) noinline {
  store volatile ptr %address, ptr @retained
  ret void
}

define void @write_and_add(ptr %alias, ptr %local) noinline {
  store volatile i32 42, ptr %alias
  %value = load volatile i32, ptr %local
  %old = load i32, ptr @sum
  %new = add i32 %old, %value
  store i32 %new, ptr @sum
  ret void
}

; Integer arithmetic is repeated after llvm.coro.begin.
define ptr @through_integer(i64 %offset) presplitcoroutine noinline {
entry:
  %local = alloca [4 x i32]
  store [4 x i32] zeroinitializer, ptr %local
  %integer = ptrtoint ptr %local to i64
  %moved = add i64 %integer, %offset
  %alias = inttoptr i64 %moved to ptr
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
  %size = call i64 @llvm.coro.size.i64()
  %memory = call ptr @malloc(i64 %size)
  %frame = call ptr @llvm.coro.begin(token %id, ptr %memory)
  %result = call i8 @llvm.coro.suspend(token none, i1 false)
  switch i8 %result, label %exit [i8 0, label %resumed  i8 1, label %cleanup]
resumed:
  %element = getelementptr i32, ptr %local, i64 1
  call void @write_and_add(ptr %alias, ptr %element)
  br label %cleanup
cleanup:
  %block = call ptr @llvm.coro.free(token %id, ptr %frame)
  call void @free(ptr %block)
  br label %exit
exit:
  call void @llvm.coro.end(ptr null, i1 false, token none)
  ret ptr %frame
}

; A retained address moves the local to the heap. The early return frees it.
define ptr @through_global(i1 %fails) presplitcoroutine noinline {
entry:
  %local = alloca i32
  store i32 0, ptr %local
  call void @retain(ptr %local)
  br i1 %fails, label %failed, label %begin
failed:
  ret ptr null
begin:
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
  %size = call i64 @llvm.coro.size.i64()
  %memory = call ptr @malloc(i64 %size)
  %frame = call ptr @llvm.coro.begin(token %id, ptr %memory)
  %result = call i8 @llvm.coro.suspend(token none, i1 false)
  switch i8 %result, label %exit [i8 0, label %resumed  i8 1, label %cleanup]
resumed:
  %alias = load volatile ptr, ptr @retained
  call void @write_and_add(ptr %alias, ptr %local)
  br label %cleanup
cleanup:
  %block = call ptr @llvm.coro.free(token %id, ptr %frame)
  call void @free(ptr %block)
  br label %exit
exit:
  call void @llvm.coro.end(ptr null, i1 false, token none)
  ret ptr %frame
}

; The promise must be in the frame, so llvm.coro.begin moves above the call.
define ptr @through_promise() presplitcoroutine noinline {
entry:
  %promise = alloca i32
  %id = call token @llvm.coro.id(i32 0, ptr %promise, ptr null, ptr null)
  store i32 0, ptr %promise
  call void @retain(ptr %promise)
  %size = call i64 @llvm.coro.size.i64()
  %memory = call ptr @malloc(i64 %size)
  %frame = call ptr @llvm.coro.begin(token %id, ptr %memory)
  %result = call i8 @llvm.coro.suspend(token none, i1 false)
  switch i8 %result, label %exit [i8 0, label %resumed  i8 1, label %cleanup]
resumed:
  %alias = load volatile ptr, ptr @retained
  call void @write_and_add(ptr %alias, ptr %promise)
  br label %cleanup
cleanup:
  %block = call ptr @llvm.coro.free(token %id, ptr %frame)
  call void @free(ptr %block)
  br label %exit
exit:
  call void @llvm.coro.end(ptr null, i1 false, token none)
  ret ptr %frame
}

; So does llvm.coro.begin in the other ABIs.
declare ptr @prototype(ptr, i1 zeroext)

define ptr @through_global_retcon(ptr %buffer) presplitcoroutine noinline {
entry:
  %local = alloca i32
  store i32 0, ptr %local
  call void @retain(ptr %local)
  %id = call token @llvm.coro.id.retcon(i32 8, i32 8, ptr %buffer, ptr @prototype, ptr @malloc, ptr @free)
  %frame = call ptr @llvm.coro.begin(token %id, ptr null)
  %unwinds = call i1 (...) @llvm.coro.suspend.retcon.i1()
  %alias = load volatile ptr, ptr @retained
  call void @write_and_add(ptr %alias, ptr %local)
  call void @llvm.coro.end(ptr %frame, i1 false, token none)
  unreachable
}

define i32 @main() {
  %buffer = alloca i64
  %first = call ptr @through_integer(i64 4)
  call void @llvm.coro.resume(ptr %first)
  %none = call ptr @through_global(i1 true)
  %second = call ptr @through_global(i1 false)
  call void @llvm.coro.resume(ptr %second)
  %third = call ptr @through_promise()
  call void @llvm.coro.resume(ptr %third)
  %continuation = call ptr @through_global_retcon(ptr %buffer)
  call ptr %continuation(ptr %buffer, i1 zeroext false)
  %total = load i32, ptr @sum
  %is_wrong = icmp ne i32 %total, 168
  %status = zext i1 %is_wrong to i32
  ret i32 %status
}
