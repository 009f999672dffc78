; The address of %local is stored before coro.begin and loaded after a suspend.
; Expected: value=42 and exit status 0, since such an object gets a fixed address.
;
; RUN: %fermata_cxx -O0 %s -o %t && %t
; RUN: %fermata_cxx -O2 %s -o %t && %t

@result = global i64 0
define ptr @read_local() presplitcoroutine noinline {
  %local = alloca i64
  %holder = alloca ptr
  store i64 42, ptr %local
  store ptr %local, ptr %holder
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
  %size = call i64 @llvm.coro.size.i64()
  %memory = call ptr @malloc(i64 %size)
  %frame = call ptr @llvm.coro.begin(token %id, ptr %memory)
  %state = call i8 @llvm.coro.suspend(token none, i1 false)
  switch i8 %state, label %exit [i8 0, label %resume  i8 1, label %cleanup]
resume:
  %address = load volatile ptr, ptr %holder
  %value = load i64, ptr %address
  store i64 %value, ptr @result
  br label %cleanup
cleanup:
  %block = call ptr @llvm.coro.free(token %id, ptr %frame)
  call void @free(ptr %block)
  br label %exit
exit:
  call void @llvm.coro.end(ptr %frame, i1 false, token none)
  ret ptr %frame
}
define i32 @main() {
  %handle = call ptr @read_local()
  call void @overwrite_stack()
  call void @llvm.coro.resume(ptr %handle)
  %value = load i64, ptr @result
  %status = call i32 @check_value(i64 %value)
  ret i32 %status
}
declare ptr @malloc(i64)
declare void @free(ptr)
declare i32 @printf(ptr, ...)
@format = constant [11 x i8] c"value=%ld\0A\00"
define void @overwrite_stack() noinline {
  %bytes = alloca [512 x i8]
  call void @llvm.memset.p0.i64(ptr %bytes, i8 -1, i64 512, i1 true)
  ret void
}
define i32 @check_value(i64 %value) {
  call i32 (ptr, ...) @printf(ptr @format, i64 %value)
  %differs = icmp ne i64 %value, 42
  %status = zext i1 %differs to i32
  ret i32 %status
}
