; A marker on a part of a local, or on one of two, does not end the local's life.
;
; From 22 on, a marker can only name a whole alloca.
; REQUIRES: llvm-20 || llvm-21
; RUN: %fermata_opt -passes=fermata -fermata-poison %s | lli

declare ptr @malloc(i64)
declare void @free(ptr)

define void @fill(ptr %to, i64 %value) noinline {
  store i64 %value, ptr %to
  ret void
}

define ptr @keep(ptr %result, i1 %first) presplitcoroutine {
  %pair = alloca [2 x i64]
  %one = alloca i64
  %other = alloca i64
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
  %size = call i64 @llvm.coro.size.i64()
  %block = call ptr @malloc(i64 %size)
  %frame = call ptr @llvm.coro.begin(token %id, ptr %block)
  call void @llvm.lifetime.start.p0(i64 16, ptr %pair)
  call void @llvm.lifetime.start.p0(i64 8, ptr %one)
  call void @llvm.lifetime.start.p0(i64 8, ptr %other)
  call void @fill(ptr %pair, i64 40)
  call void @fill(ptr %other, i64 2)
  %second = getelementptr i8, ptr %pair, i64 8
  call void @llvm.lifetime.end.p0(i64 8, ptr %second)
  %either = select i1 %first, ptr %one, ptr %other
  call void @llvm.lifetime.end.p0(i64 8, ptr %either)
  %how = call i8 @llvm.coro.suspend(token none, i1 false)
  switch i8 %how, label %exit [i8 0, label %resumed
                               i8 1, label %cleanup]
resumed:
  %a = load i64, ptr %pair
  %b = load i64, ptr %other
  %sum = add i64 %a, %b
  store i64 %sum, ptr %result
  br label %cleanup
cleanup:
  %freed = call ptr @llvm.coro.free(token %id, ptr %frame)
  call void @free(ptr %freed)
  br label %exit
exit:
  call void @llvm.coro.end(ptr null, i1 false, token none)
  ret ptr %frame
}

define i32 @main() {
  %result = alloca i64
  %frame = call ptr @keep(ptr %result, i1 true)
  call void @llvm.coro.resume(ptr %frame)
  %sum = load i64, ptr %result
  %wrong = icmp ne i64 %sum, 42
  %status = zext i1 %wrong to i32
  ret i32 %status
}
