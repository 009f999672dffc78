; IR as LLVM 23 has it: llvm.coro.dead is a hint, which is dropped.
;
; RUN: %fermata_opt -passes=fermata -S %s | FileCheck %s --implicit-check-not=@llvm.coro
; CHECK: define {{.*}} @wait.destroy(
; CHECK: call void @free(

declare ptr @malloc(i64)
declare void @free(ptr)
declare void @llvm.coro.dead(ptr)

define ptr @wait() presplitcoroutine {
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
  %size = call i64 @llvm.coro.size.i64()
  %block = call ptr @malloc(i64 %size)
  %frame = call ptr @llvm.coro.begin(token %id, ptr %block)
  %how = call i8 @llvm.coro.suspend(token none, i1 false)
  switch i8 %how, label %exit [i8 0, label %cleanup
                               i8 1, label %cleanup]
cleanup:
  %freed = call ptr @llvm.coro.free(token %id, ptr %frame)
  call void @free(ptr %freed)
  call void @llvm.coro.dead(ptr %frame)
  br label %exit
exit:
  call void @llvm.coro.end(ptr null, i1 false, token none)
  ret ptr %frame
}
