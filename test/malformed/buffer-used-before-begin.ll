; The address of a local escapes before coro.begin. That cannot move to the entry,
; since the ramp first loads from the buffer that coro.begin overwrites.
;
; RUN: %expect_error %fermata_cxx -O0 -c %s -o %t.o | FileCheck %s
;
; CHECK: error{{.*}}fermata cannot lower 'read_local'
; CHECK-SAME: escapes before llvm.coro.begin, which cannot move to the entry

define {ptr, i64} @read_local(ptr %context, i64 %count) presplitcoroutine noinline {
  %local = alloca i64
  %holder = alloca ptr
  %buffer = getelementptr inbounds i8, ptr %context, i64 8
  %input = load i64, ptr %buffer
  store volatile ptr %local, ptr %holder
  %id = call token @llvm.coro.id.retcon(i32 8, i32 8, ptr %buffer, ptr @prototype, ptr @malloc, ptr @free)
  %frame = call ptr @llvm.coro.begin(token %id, ptr null)
  store i64 %input, ptr %local
  call void (...) @llvm.coro.suspend.retcon.isVoid(i64 0)
  %loaded = load volatile i64, ptr %local
  %value = mul i64 %loaded, %count
  call void (...) @llvm.coro.suspend.retcon.isVoid(i64 %value)
  call void @llvm.coro.end(ptr %frame, i1 false, token none)
  unreachable
}
declare {ptr, i64} @prototype(ptr)
declare ptr @malloc(i64)
declare void @free(ptr)
