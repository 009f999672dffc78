; The result of await_suspend is used after the suspend, as it is once LLVM has
; folded a phi of constants. await_suspend resumes the coroutine to its end, so
; a spill of that result would write to a freed frame, and come too late.
;
; RUN: %fermata_cxx -O0 %s -o %t && %t
; RUN: %fermata_cxx -O2 %s -o %t && %t

target triple = "x86_64-pc-linux-gnu"

declare noalias ptr @calloc(i64, i64)
declare void @free(ptr)

@should_suspend = global i1 true
@status = global i32 2

define i1 @await_suspend(ptr %awaiter, ptr %handle) noinline {
  %suspends = load volatile i1, ptr @should_suspend
  br i1 %suspends, label %resume, label %exit
resume:
  call void @llvm.coro.resume(ptr %handle)
  br label %exit
exit:
  ret i1 %suspends
}

define void @coroutine() presplitcoroutine noinline {
entry:
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
  %size = call i64 @llvm.coro.size.i64()
  %memory = call ptr @calloc(i64 1, i64 %size)
  %frame = call ptr @llvm.coro.begin(token %id, ptr %memory)
  %save = call token @llvm.coro.save(ptr null)
  %suspends = call i1 @llvm.coro.await.suspend.bool(ptr null, ptr %frame, ptr @await_suspend)
  br i1 %suspends, label %suspend, label %ready
suspend:
  %result = call i8 @llvm.coro.suspend(token %save, i1 false)
  switch i8 %result, label %exit [i8 0, label %ready  i8 1, label %cleanup]
ready:
  %value = select i1 %suspends, i32 0, i32 1
  store i32 %value, ptr @status
  br label %cleanup
cleanup:
  %block = call ptr @llvm.coro.free(token %id, ptr %frame)
  call void @free(ptr %block)
  br label %exit
exit:
  call void @llvm.coro.end(ptr null, i1 false, token none)
  ret void
}

define i32 @main() {
  call void @coroutine()
  %status = load i32, ptr @status
  ret i32 %status
}
