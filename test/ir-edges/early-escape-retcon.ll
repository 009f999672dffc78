; The address of %local is stored before coro.begin and loaded after a suspend.
; Expected: value=42 and exit status 0, since such an object gets a fixed address.
;
; RUN: %fermata_cxx -O0 %s -o %t && %t
; RUN: %fermata_cxx -O2 %s -o %t && %t

define {ptr, i64} @read_local(ptr %buffer, i64 %count) presplitcoroutine noinline {
  %local = alloca i64
  %holder = alloca ptr
  store i64 42, ptr %local
  store ptr %local, ptr %holder
  %id = call token @llvm.coro.id.retcon(i32 64, i32 8, ptr %buffer, ptr @prototype, ptr @malloc, ptr @free)
  %frame = call ptr @llvm.coro.begin(token %id, ptr null)

  call void (...) @llvm.coro.suspend.retcon.isVoid(i64 0)
  %address = load volatile ptr, ptr %holder
  %value = load i64, ptr %address
  call void (...) @llvm.coro.suspend.retcon.isVoid(i64 %value)
  call void @llvm.coro.end(ptr %frame, i1 false, token none)
  unreachable
}
declare {ptr, i64} @prototype(ptr)
define i32 @main() {
  %buffer = alloca [8 x i64], align 8
  store i64 42, ptr %buffer
  %ramp = call ptr @llvm.coro.prepare.retcon(ptr @read_local)
  %first = call {ptr, i64} %ramp(ptr %buffer, i64 1)
  call void @overwrite_stack()
  %continuation = extractvalue {ptr, i64} %first, 0
  %second = call {ptr, i64} %continuation(ptr %buffer)
  %last = extractvalue {ptr, i64} %second, 0
  call {ptr, i64} %last(ptr %buffer)
  %value = extractvalue {ptr, i64} %second, 1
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
