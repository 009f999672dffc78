; The address of a byval parameter escapes while its coroutine is suspended. The
; copy in the frame must stay valid after longjmp past the caller.
;
; RUN: %fermata_cxx -O0 %s -o %t && %t
; RUN: %fermata_cxx -O2 %s -o %t && %t

@published = global ptr null
@target = global [64 x i64] zeroinitializer, align 16
@has_error = global i32 1
define internal ptr @publish(ptr byval([4 x i64]) align 8 %argument) presplitcoroutine nounwind {
entry:
  %id = call token @llvm.coro.id(i32 16, ptr null, ptr null, ptr null)
  %needs = call i1 @llvm.coro.alloc(token %id)
  br i1 %needs, label %allocate, label %begin
allocate:
  %size = call i64 @llvm.coro.size.i64()
  %block = call ptr @malloc(i64 %size)
  br label %begin
begin:
  %memory = phi ptr [null, %entry], [%block, %allocate]
  %handle = call ptr @llvm.coro.begin(token %id, ptr %memory)
  store volatile ptr %argument, ptr @published
  %state = call i8 @llvm.coro.suspend(token none, i1 false)
  switch i8 %state, label %exit [i8 0, label %resumed i8 1, label %cleanup]
resumed:
  %value = load volatile i64, ptr %argument
  br label %cleanup
cleanup:
  %freed = call ptr @llvm.coro.free(token %id, ptr %handle)
  call void @free(ptr %freed)
  br label %exit
exit:
  call void @llvm.coro.end(ptr %handle, i1 false, token none)
  ret ptr %handle
}
define void @decode_input() noinline nounwind {
  %flag = load volatile i32, ptr @has_error
  %failed = icmp ne i32 %flag, 0
  br i1 %failed, label %jump, label %done
jump:
  call void @longjmp(ptr @target, i32 1)
  unreachable
done:
  ret void
}
define void @handle_request() noinline nounwind {
  %argument = alloca [4 x i64], align 8
  store i64 42, ptr %argument
  %handle = call ptr @publish(ptr byval([4 x i64]) align 8 %argument)
  call void @decode_input()
  call void @llvm.coro.destroy(ptr %handle)
  ret void
}
define void @overwrite_stack() noinline {
  %bytes = alloca [4096 x i8]
  call void @llvm.memset.p0.i64(ptr %bytes, i8 90, i64 4096, i1 true)
  ret void
}
define i32 @main() {
  %jumped = call i32 @_setjmp(ptr @target) returns_twice
  %first = icmp eq i32 %jumped, 0
  br i1 %first, label %run, label %check
run:
  call void @handle_request()
  ret i32 2
check:
  call void @overwrite_stack()
  %pointer = load volatile ptr, ptr @published
  %value = load volatile i64, ptr %pointer
  %wrong = icmp ne i64 %value, 42
  %status = zext i1 %wrong to i32
  ret i32 %status
}
declare ptr @malloc(i64)
declare void @free(ptr)
declare i32 @_setjmp(ptr) returns_twice
declare void @longjmp(ptr, i32) noreturn nounwind
