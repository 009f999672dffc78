; %r1 is used after a suspend, and the optimizer deletes its own suspend as dead code.
; Expected: it compiles, prints value=42 and exits with status 0.
;
; RUN: %fermata_cxx -O0 %s -o %t && %t
; RUN: %fermata_cxx -O2 %s -o %t && %t

define swifttailcc void @run_async(ptr swiftasync %context, i64 %count) presplitcoroutine {
entry:
  %id = call token @llvm.coro.id.async(i32 16, i32 16, i32 0, ptr @descriptor)
  %frame = call ptr @llvm.coro.begin(token %id, ptr null)
  %r0 = call ptr @llvm.coro.async.resume()
  %r1 = call ptr @llvm.coro.async.resume()
  %s0 = call {ptr} (i32, ptr, ptr, ...) @llvm.coro.suspend.async.sl_p0s(i32 0, ptr %r0, ptr @project_context, ptr @transfer_control, ptr %r0, ptr %context)
  store volatile ptr %r1, ptr @continuation
  store i64 %count, ptr @result
  %enabled = load i1, ptr @enabled
  br i1 %enabled, label %again, label %done
again:
  %s1 = call {ptr} (i32, ptr, ptr, ...) @llvm.coro.suspend.async.sl_p0s(i32 0, ptr %r1, ptr @project_context, ptr @transfer_control, ptr %r1, ptr %context)
  br label %done
done:
  call void (ptr, i1, ...) @llvm.coro.end.async(ptr %frame, i1 false)
  unreachable
}
@continuation = global ptr null
@enabled = internal constant i1 false
@descriptor = constant <{i32,i32}> <{i32 0, i32 16}>
@result = global i64 0
@context = global [256 x i8] zeroinitializer, align 16
define internal ptr @project_context(ptr %c) { ret ptr %c }
define internal swifttailcc void @transfer_control(ptr %r, ptr %c) {
  musttail call swifttailcc void %r(ptr swiftasync %c)
  ret void
}
define i32 @main() {
  call swifttailcc void @run_async(ptr swiftasync @context, i64 42)
  %value = load i64, ptr @result
  %status = call i32 @check_value(i64 %value)
  ret i32 %status
}
declare ptr @malloc(i64)
declare void @free(ptr)
declare i32 @printf(ptr, ...)
@format = constant [11 x i8] c"value=%ld\0A\00"
define i32 @check_value(i64 %value) {
  call i32 (ptr, ...) @printf(ptr @format, i64 %value)
  %differs = icmp ne i64 %value, 42
  %status = zext i1 %differs to i32
  ret i32 %status
}
